package network

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"slices"
	"time"

	"pivi/harness/sandbox"
)

// AuthorityVariable names the file that AuthorityFile returns, to Node.
const AuthorityVariable = "NODE_EXTRA_CA_CERTS"

// bundleVariables replace a program's trusted certificates: those of OpenSSL, curl, git and Python's requests.
var bundleVariables = []string{"SSL_CERT_FILE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO", "REQUESTS_CA_BUNDLE"}

// systemBundles are where Debian, Fedora, SUSE, and Alpine and macOS keep theirs.
var systemBundles = []string{"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}

// AuthorityFile has the certificate of the sandbox's own authority, once a stand-in speaks https.
func AuthorityFile(box *sandbox.Sandbox) string { return box.Join(folderName, "authority.pem") }

// authority signs the certificates of one scenario's stand-ins. Its key is never written down.
type authority struct{ tls.Certificate }

// newAuthority makes one that the sandbox's programs trust from now on, besides those of the system.
func newAuthority(box *sandbox.Sandbox) (*authority, error) {
	own, err := sign(&x509.Certificate{
		Subject: pkix.Name{CommonName: "pivi-e2e, for one scenario"}, IsCA: true, KeyUsage: x509.KeyUsageCertSign,
	}, nil)
	if err != nil {
		return nil, err
	}
	encoded := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: own.Leaf.Raw})
	bundle := box.Join(folderName, "bundle.pem")
	box.Setenv(AuthorityVariable, AuthorityFile(box))
	for _, name := range bundleVariables {
		box.Setenv(name, bundle)
	}
	return &authority{own}, errors.Join(
		os.WriteFile(AuthorityFile(box), encoded, 0o600),
		os.WriteFile(bundle, slices.Concat(encoded, systemBundle()), 0o600),
	)
}

func systemBundle() []byte {
	for _, path := range systemBundles {
		if bundle, err := os.ReadFile(path); err == nil {
			return bundle
		}
	}
	return nil
}

func (a *authority) issue(address Address) (tls.Certificate, error) {
	template := &x509.Certificate{
		Subject:  pkix.Name{CommonName: "A stand-in"},
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	switch ip := net.ParseIP(address.host); {
	case address.isLocalhost():
		template.DNSNames = []string{localhost}
		template.IPAddresses = []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback}
	case ip != nil:
		template.IPAddresses = []net.IP{ip}
	default:
		template.DNSNames = []string{address.host}
	}
	return sign(template, a)
}

// sign makes a key and its certificate, which signs itself if there is no signer.
func sign(template *x509.Certificate, signer *authority) (made tls.Certificate, err error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return made, err
	}
	template.BasicConstraintsValid = true
	template.NotBefore = time.Now().Add(-time.Hour)
	template.NotAfter = time.Now().Add(24 * time.Hour)
	if signer == nil {
		signer = &authority{tls.Certificate{Leaf: template, PrivateKey: key}}
	}
	raw, err := x509.CreateCertificate(rand.Reader, template, signer.Leaf, key.Public(), signer.PrivateKey)
	if err != nil {
		return made, err
	}
	leaf, err := x509.ParseCertificate(raw)
	return tls.Certificate{Certificate: [][]byte{raw}, PrivateKey: key, Leaf: leaf}, err
}
