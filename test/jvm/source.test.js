import { parseSource } from "heapweight/jvm";
import { expect, test } from "vitest";

const parseFields = (source, language) =>
  Object.fromEntries(parseSource(source, language).classes.map(({ name, fields }) => [name, fields]));

test("Scala source gives its first case class and those that it uses", () => {
  const source = `package shop
    import java.sql.Date
    import java.util.{List => JList}
    import scala.collection.mutable.{ArrayBuffer, Map}
    /* case class Old(a: Int) */
    object Model {
      type Cents = Long
      sealed trait Status
      case object Open extends Status
      object Size extends Enumeration { val S, M = Value }
      @SerialVersionUID(1L)
      final case class Order[+T](
        @JsonProperty("order, id") id: Id, // the key)
        private val \`unit price\`: Cents = cents(1, ')'),
        var day: Option[Date],
        status: Status, size: Size.Value, extra: T,
        lines: ArrayBuffer[Model.Line], counts: Map[String, (Int, Int)], old: JList[String],
        notes: String*
      )
        extends Serializable {
        val label: String = s"order $id"
        def total = { val sum = 0; sum }
      }
      case class Id(value: Int) extends AnyVal
      case class Line(sku: String)
      case class Unused(socket: java.net.Socket)
    }`.replaceAll("\n", "\r\n");
  expect(parseFields(source, "scala")).toEqual({
    Order: {
      id: "Int",
      "unit price": "Long",
      day: "Option[java.sql.Date]",
      status: "java.lang.Enum",
      size: "java.lang.Enum",
      extra: "java.lang.Object",
      lines: "scala.collection.mutable.ArrayBuffer[Line]",
      counts: "scala.collection.mutable.Map[String, (Int, Int)]",
      old: "java.util.List[String]",
      notes: "Seq[String]",
      label: "String",
    },
    Line: { sku: "String" },
  });
});

test("Java source gives its first record, even inside a class", () => {
  const source = `import java.util.*;
    public class Job {
      private Socket socket;
      enum Status { OPEN }
      public record Order<T>(@Size(max = 3) long id, Map<String, List<? extends Line>> lines, Status status, T extra, int... ranks)
          implements Serializable { Order { check(Line.class); } }
      record Line(String sku) {}
    }`;
  expect(parseFields(source, "java")).toEqual({
    Order: {
      id: "long",
      lines: "Map<String, List<Line>>",
      status: "java.lang.Enum",
      extra: "java.lang.Object",
      ranks: "int[]",
    },
    Line: { sku: "String" },
  });
});

test("a Java bean gives its instance fields and its superclass", () => {
  const source = `public class Order extends Entity {
      private static final long serialVersionUID = 1L;
      @Column(name = "a;b") private Long total = Long.valueOf(0), tax;
      int ranks[] = {1, 2};
      public Long getTotal() { return total; }
      private final Map<String, Integer> counts = new HashMap<>();
    }
    abstract class Entity { long id; abstract void save(); }`;
  expect(parseSource(source, "java").classes).toMatchObject([
    { extends: "Entity", fields: { total: "Long", tax: "Long", ranks: "int[]", counts: "Map<String, Integer>" } },
    { name: "Entity", fields: { id: "long" } },
  ]);
});

test("the file's language decides what Long is", () => {
  expect(parseSource("case class A(id: Long)", "scala").classes[0].language).toBe("scala");
  expect(parseSource("record A(Long id) {}", "java").classes[0].language).toBe("java");
});

test.each([
  ["object Main", "scala", "no case class"],
  ["class Main { static int a; }", "java", "no record"],
  ["case class A(a: Int", "scala", 'source has an unclosed "("'],
  ["case class A(a: Elsewhere)", "scala", 'field A.a: unknown type "Elsewhere"'],
  ["record A(int a) {}", undefined, "language must be one of java, scala"],
])("%s is rejected", (source, language, cause) => {
  expect(() => parseSource(source, language)).toThrow(cause);
});
