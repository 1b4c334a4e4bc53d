export default function () {
  console.error("mutter é");
}
