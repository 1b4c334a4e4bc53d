// Keeps back what a Pi writes to the harness's link, until it gets SIGUSR2.
const net = require("node:net");

const { connect } = net;
net.connect = (...args) => {
  const socket = connect(...args);
  if (String(args[0]).endsWith("link.sock")) {
    socket.cork();
    process.once("SIGUSR2", () => socket.uncork());
  }
  return socket;
};
require("node:module").syncBuiltinESMExports();
