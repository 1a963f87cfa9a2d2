// The tables that record.js passes to Spark. After a change here, record the sizes again.
import { createRandom } from "../cases/classes.js";

const CATEGORIES = ["garden", "kitchen", "toys", "books", "sports", "electronics"];
const COUNTRIES = ["DE", "US", "FR", "JP"];
const CITIES = ["Oslo", "São Paulo", "Київ", "北京", "🏝 Island", null];

const createArray = (length, create) => Array.from({ length }, (_, index) => create(index));

export const createItems = (count) =>
  createArray(count, (index) => ({
    id: 1000 + index,
    name: `Product number ${index}`,
    category: CATEGORIES[index % 6],
    country: COUNTRIES[index % 4],
    price: (index % 9999) / 100 + 0.005,
    stock: index % 3 ? 200 + (index % 1000) : null,
  }));

/** Scattered keys, nulls, two-byte text and nesting. */
export function createCustomers(count) {
  const randomBelow = createRandom(7);
  const withRandomNulls = (value) => (randomBelow(4) === 0 ? null : value);
  return createArray(count, (index) => ({
    id: (randomBelow(2 ** 20) - 2 ** 19) * 2 ** 24 + index,
    email: `${randomBelow(3) === 0 ? "пошта" : "mail"}${index}@${"x".repeat(randomBelow(12))}.example`,
    city: CITIES[randomBelow(6)],
    zip: withRandomNulls(10_000 + randomBelow(20_000)),
    tier: randomBelow(5) - 1,
    active: randomBelow(2) === 0,
    born: new Date(randomBelow(15_000) * 86_400_000).toISOString().slice(0, 10),
    seen: withRandomNulls(new Date(randomBelow(2 ** 30) * 1000).toISOString()),
    scores: createArray(randomBelow(5), () => randomBelow(1000)),
    tags: createArray(randomBelow(3), () => `tag ${randomBelow(50)}`),
    totals: Object.fromEntries(createArray(randomBelow(7), (year) => [`y${index}-${year}`, randomBelow(1000) + 0.25])),
    home: withRandomNulls({
      street: `${randomBelow(200)} Rue de l'été`,
      place: { _1: randomBelow(90) + 0.5, _2: "N" },
    }),
    photo: withRandomNulls(Buffer.alloc(1 + randomBelow(20), index).toString("base64")),
  }));
}

export function createInvoices(count) {
  const randomBelow = createRandom(11);
  return createArray(count, (index) => ({
    number: 3 * index,
    total: randomBelow(1_000_000) / 100,
    tax: randomBelow(5) === 0 ? null : randomBelow(3000) / 100,
    serial: randomBelow(2 ** 30),
    lines: createArray(randomBelow(70), () => randomBelow(100_000)),
  }));
}

/** Every row's map has the same keys. */
export const createTallies = () => createArray(1000, (id) => ({ id, counts: { views: 1000 + id, clicks: id % 9 } }));

/** The row counts of the tables behind each file in fixtures. */
export const ROW_COUNTS = {
  "spark.json": { items: 100_000, customers: 20_000, invoices: 5000 },
  "spark-small.json": { items: 3000, customers: 1500, invoices: 500 },
};

export const TABLE_FACTORIES = {
  items: createItems,
  customers: createCustomers,
  invoices: createInvoices,
  tallies: createTallies,
};
