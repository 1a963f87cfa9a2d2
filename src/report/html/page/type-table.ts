import type { Report, TypeTotal } from "../../report.js";
import { formatBytes, formatCount, formatCountGrowth, formatGrowth } from "../../text/format-numbers.js";
import { createButton, createElement } from "./dom.js";
import { includesIgnoringCase, type SearchQuery } from "./search.js";
import { renderBars } from "./size-labels.js";
import { enableArrowNavigation, setTabStop } from "./tab-stop.js";

interface TypeColumn {
  readonly title: string;
  readonly getValue: (total: TypeTotal) => number;
  readonly format: (value: number) => string;
}

const SIZE: TypeColumn = { title: "Size", getValue: ({ bytes }) => bytes, format: formatBytes };
/** The table is initially sorted by the last column. */
const SIZE_COLUMNS: readonly TypeColumn[] = [
  { title: "Count", getValue: ({ count }) => count, format: formatCount },
  { title: "Each", getValue: ({ bytes, count }) => bytes / Math.max(count, 1), format: formatBytes },
  SIZE,
];
const GROWTH_COLUMNS: readonly TypeColumn[] = [
  SIZE,
  { title: "Count", getValue: ({ countGrowth = 0 }) => countGrowth, format: formatCountGrowth },
  { title: "Growth", getValue: ({ growth = 0 }) => growth, format: formatGrowth },
];

type RowComparator = (a: TypeTotal, b: TypeTotal) => number;

export class TypeTable {
  readonly #headers: HTMLElement[];
  readonly #body = createElement("tbody", "");
  readonly #rows: (readonly [HTMLElement, TypeTotal])[];

  constructor(table: HTMLElement, { byType, tree, growth }: Report, onSelect: (type: string) => void) {
    const columns = growth === undefined ? SIZE_COLUMNS : GROWTH_COLUMNS;
    const rows = byType.map((total) => {
      const name = createButton("name", () => onSelect(total.type), total.type);
      name.title = name.textContent;
      const cells = [name, ...columns.map(({ getValue, format }) => format(getValue(total)))];
      return createElement("tr", "", ...cells.map((cell) => createElement("td", "", cell)));
    });
    renderBars(rows, byType, tree.bytes);
    this.#rows = rows.map((row, index) => [row, byType[index]]);
    this.#headers = [
      this.#createHeader("Type", "ascending", (a, b) => a.type.localeCompare(b.type)),
      ...columns.map(({ title, getValue }) =>
        this.#createHeader(title, "descending", (a, b) => getValue(a) - getValue(b)),
      ),
    ];
    table.append(createElement("thead", "", createElement("tr", "", ...this.#headers)), this.#body);
    this.#headers.at(-1)?.querySelector("button")?.click();
    enableArrowNavigation(this.#body);
  }

  /** Highlights a type that is named in full. Otherwise filters by substring, unless no type matches. */
  applyQuery(query: SearchQuery | undefined): void {
    const substring = query?.type ? "" : (query?.text ?? "");
    const hasMatchingType = this.#rows.some(([, { type }]) => includesIgnoringCase(type, substring));
    for (const [row, total] of this.#rows) {
      row.hidden = hasMatchingType && !includesIgnoringCase(total.type, substring);
      row.ariaCurrent = total === query?.type ? "true" : null;
    }
    setTabStop(this.#body, this.#body.querySelector("[aria-current] button"));
  }

  #createHeader(title: string, firstDirection: "ascending" | "descending", ascending: RowComparator): HTMLElement {
    const sort = (): void => {
      const reversed = header.ariaSort === "ascending" ? "descending" : "ascending";
      const direction = header.ariaSort ? reversed : firstDirection;
      for (const other of this.#headers) other.ariaSort = other === header ? direction : null;
      this.#rows.sort(([, a], [, b]) => (direction === "ascending" ? ascending(a, b) : ascending(b, a)));
      this.#body.replaceChildren(...this.#rows.map(([row]) => row));
      setTabStop(this.#body);
    };
    const header = createElement("th", "", createButton("", sort, title));
    return header;
  }
}
