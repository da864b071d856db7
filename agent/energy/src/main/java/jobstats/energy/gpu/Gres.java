package jobstats.energy.gpu;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.job.SlurmAmount;

/**
 * A node's GPUs of one type.
 *
 * @param cwName the type in Clockwork's convention, where an l marks the larger V100 or P100
 * @param name the type as Slurm has it; {@code gpu} if it has none
 * @param sockets as in {@code 0-1}
 */
public record Gres(String cwName, String name, int number, Optional<String> sockets) {
  static final Pattern SLICE = Pattern.compile("(?<![a-z0-9])(?:\\dc\\.)?([1-7])g\\.\\d+gb");
  private static final Pattern ITEM = Pattern.compile("([^,(]++)((?:\\([^)]*+\\))*+)");
  private static final Pattern SOCKETS = Pattern.compile("\\(S:([\\d,-]+)\\)");

  /** The GPUs in a node's Gres; shards and MPS shares are parts of those, and are left out. */
  public static List<Gres> parse(String gres, String features) {
    List<Gres> gpus = new ArrayList<>();
    for (Matcher item = ITEM.matcher(gres); item.find(); ) {
      List<String> parts = new ArrayList<>(List.of(item.group(1).strip().split(":", -1)));
      parts.remove("no_consume");
      if (parts.isEmpty() || !parts.removeFirst().equalsIgnoreCase("gpu")) {
        continue;
      }
      boolean counted = !parts.isEmpty() && parts.getLast().matches("\\d{1,6}[kK]?");
      int number =
          counted
              ? (int) SlurmAmount.count(parts.removeLast().toUpperCase(Locale.ROOT)).orElse(0)
              : 1;
      String name =
          parts.isEmpty() || parts.getFirst().isEmpty() || parts.getFirst().equals("(null)")
              ? "gpu"
              : parts.getFirst();
      Matcher sockets = SOCKETS.matcher(item.group(2));
      if (number > 0) {
        gpus.add(
            new Gres(
                cwName(name, features),
                name,
                number,
                sockets.find() ? Optional.of(sockets.group(1)) : Optional.empty()));
      }
    }
    return gpus;
  }

  /** The part of a card that one GPU of {@code type} is: 3/7 for {@code 3g.20gb}, else 1. */
  public static double share(String type) {
    String plain = type.toLowerCase(Locale.ROOT);
    Matcher slice = SLICE.matcher(plain);
    return slice.find()
        ? Math.min(1, Integer.parseInt(slice.group(1)) / (plain.contains("a30") ? 4.0 : 7.0))
        : 1;
  }

  private static String cwName(String name, String features) {
    List<String> words = List.of(features.toLowerCase(Locale.ROOT).split(",", -1));
    return (name.equalsIgnoreCase("v100") && words.contains("32gb"))
            || (name.equalsIgnoreCase("p100") && words.contains("16gb"))
        ? name.toLowerCase(Locale.ROOT) + "l"
        : name;
  }
}
