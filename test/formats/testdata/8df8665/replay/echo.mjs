// Shows the bytes of each input, under a line in colour.
export default function (host) {
  const inputs = [];
  return {
    render: (width) => [`\x1b[1;38;5;208m日本 é\x1b[0m\t${width} by ${host.terminal.rows}`, ...inputs],
    handleInput(data) {
      inputs.push(JSON.stringify(data));
      host.requestRender();
    },
  };
}
