// The room as `--watch` shows it.

/** @type {import("../../viewer/page/picture.d.ts").Mount} */
export default function mount(element) {
  element.style.cssText = "display: grid; place-content: center; font-size: 12vmin";
  return {
    title: "Room",
    blocks: () => ["temperature", "heating"],
    draw({ blocks: { temperature = 0, heating } }) {
      element.textContent = `${temperature.toFixed(1)} °C, ${heating ? "heating" : "cooling"}`;
      element.style.color = heating ? "var(--series-1)" : "var(--series-0)";
    },
  };
}
