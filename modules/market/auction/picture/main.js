// The picture of a market: its prices over time, its trades, and its traders' accounts.

/** @import { Frame, Json, Mount, Point } from "../picture.d.ts" */
import { h, render } from "../dom.js";
import { Table } from "../table.js";

const PRICES = ["last_price", "bid.price", "ask.price"].map((it) => `market.book.${it}`);

/** @type {Mount} */
export default function mount(element, run) {
  const [charts, trades, accounts] = [
    h("article", { class: "charts" }),
    h("article", { id: "trades", class: "wide" }),
    h("article"),
  ];
  element.className = "overview";
  element.append(charts, trades, accounts);
  const [tradeTable, accountTable] = [new Table(run.redraw), new Table(run.redraw)];
  const names = new Map(Object.entries(run.parameters).map(([name, it]) => [String(it?.id), name]));
  const nameOf = (/** @type {string} */ trader) => names.get(trader) ?? `trader ${trader}`;
  /** By trader, each change of its account up to some step. @type {Map<string, Point[]>} */
  const histories = new Map();

  /** Each with what it paid or got for a unit. @param {string} trader @param {Json} account @param {number} step */
  async function dealsOf(trader, account, step) {
    if (!(histories.get(trader)?.at(-1)?.value.traded >= account.traded)) {
      histories.set(trader, await run.series("market.accounts", trader, 0, step));
    }
    const history = histories.get(trader)?.filter((it) => it.step <= step) ?? [];
    return history.slice(1).flatMap(({ step, time, value: now }, index) => {
      const before = history[index].value;
      const units = now.traded - before.traded;
      const price = Math.abs(now.cash - before.cash) / units;
      return units > 0
        ? [{ step, time, price, trader: nameOf(trader), isBuyer: now.is_buyer }]
        : [];
    });
  }

  /** @param {Frame} frame */
  async function draw({ step, blocks }) {
    /** @type {[string, Json][]} */
    const all = Object.entries(blocks["market.accounts"] ?? {});
    const deals = (
      await Promise.all(all.map(([trader, account]) => dealsOf(trader, account, step)))
    ).flat();
    await run.plot(charts, [PRICES, ["market.book.trades"], ["market.efficiency"]]);
    const rows = deals
      .filter((it) => it.isBuyer)
      .map(({ step, time, price, trader }) => {
        const sellers = deals.filter((it) => !it.isBuyer && it.step === step && it.price === price);
        return [step, time, price, trader, sellers.map((it) => it.trader).join(" or ")];
      });
    const link = (/** @type {Json[]} */ [step], /** @type {number} */ column) =>
      !column &&
      h(
        "button",
        { class: "number", title: "Go to this step", onclick: () => run.seek(step) },
        step,
      );
    const titles = ["Step", "Seconds", "Cents", "Buyer", "Seller"];
    render(
      trades,
      h("h2", {}, "Trades so far"),
      tradeTable.draw(titles, tradeTable.arrange(rows), link),
    );
    const standings = all.map(([trader, it]) => [
      nameOf(trader),
      `${it.is_buyer ? "buys" : "sells"}${it.has_left ? ", has left" : ""}`,
      it.traded,
      it.cash,
      it.goods,
    ]);
    render(
      accounts,
      h("h2", {}, "Traders"),
      accountTable.draw(
        ["Trader", "Role", "Traded", "Cash", "Goods"],
        accountTable.arrange(standings),
      ),
    );
  }

  return { title: "Market", blocks: () => ["market.accounts"], draw };
}
