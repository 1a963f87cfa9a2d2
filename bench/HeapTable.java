import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Dumps a keyed table of 16 objects a row: java HeapTable.java ROWS FILE. 5,200,000 rows take 2.6 GB. */
public class HeapTable {
  static HeapTable table;
  final Map<String, Row> rows = new HashMap<>();

  static class Row {
    long id;
    double score;
    int age;
    String name, email, city;
    List<String> tags = new ArrayList<>();
  }

  public static void main(String[] args) throws Exception {
    table = new HeapTable();
    for (int i = 0, count = Integer.parseInt(args[0]); i < count; i++) {
      Row row = new Row();
      row.name = "name-" + i;
      row.email = "user" + i + "@example.com";
      row.city = "city-" + i;
      row.tags.add("tag-0");
      row.tags.add("tag-1");
      row.tags.replaceAll(tag -> new String(tag.toCharArray()));
      table.rows.put("key-" + i, row);
    }
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[1], true);
  }
}
