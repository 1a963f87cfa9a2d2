import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;

/** Leaks 100 arrays of 8 KB for each line of input, and prints how many it has. */
public class Driver {
  static class Database {
    final long[] rows = new long[125_000];
  }

  static final Database DATABASE = new Database();
  static final List<byte[]> LOG = new ArrayList<>();

  public static void main(String[] args) throws Exception {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    do {
      for (int index = 0; index < 100; index++) LOG.add(new byte[8000]);
      System.out.println(LOG.size());
    } while (input.readLine() != null);
  }
}
