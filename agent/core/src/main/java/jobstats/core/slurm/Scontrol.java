package jobstats.core.slurm;

import java.util.HashMap;
import java.util.Map;

/** Reads what {@code scontrol --oneliner show} prints. */
public final class Scontrol {
  private Scontrol() {}

  /** The KEY=VALUE words of a line. */
  public static Map<String, String> fields(String line) {
    Map<String, String> fields = new HashMap<>();
    for (String word : line.split(" ", -1)) {
      int equals = word.indexOf('=');
      if (equals > 0) {
        // The first counts, as free text such as Reason comes last.
        fields.putIfAbsent(word.substring(0, equals), word.substring(equals + 1));
      }
    }
    return fields;
  }
}
