// Rows that were split from text have a copy of each country's name, and arrays with unused capacity.
import { explain } from "heapweight";

const lines = Array.from({ length: 20_000 }, (_, id) => `${id},${["Austria", "Brazil", "Canada"][id % 3]},new`);
const rows = lines.map((line) => {
  const [id, country, ...labels] = line.split(",");
  return { id: Number(id), country, labels: labels.filter(Boolean) };
});
console.log(explain({ rows }, { waste: true }));
