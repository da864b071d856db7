package jobstats.energy.job;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.series.Series;

/**
 * The socket or the memory that a RAPL counter is of.
 *
 * @param rank where a node has counters in several spellings, those of the lowest rank count
 */
record RaplZone(Device.Kind kind, String index, int rank) {
  /** node_exporter puts the zone in the name or in a label. Each die can have its own. */
  static final String NAMES = "(jobstats|node|ceems)_rapl_((package|dram)(_.*)?_)?joules_total";

  static final String LABEL = "rapl_zone";
  static final String LABELS = "|(package|dram).*";

  private static final Pattern NAME =
      Pattern.compile("(jobstats|node|ceems)_rapl_(?:(.*)_)?joules_total");
  private static final Pattern ZONE =
      Pattern.compile("(package|dram)(?:[-_](\\d+)(?:[-_]die[-_](\\d+))?)?");

  static Optional<RaplZone> of(Series counter) {
    Matcher name = NAME.matcher(counter.name());
    if (!name.matches()) {
      return Optional.empty();
    }
    Matcher zone = ZONE.matcher(Objects.requireNonNullElse(name.group(2), counter.label(LABEL)));
    if (!zone.matches()) {
      return Optional.empty();
    }
    String socket =
        Objects.requireNonNullElse(zone.group(2), counter.labels().getOrDefault("index", "0"));
    // The zones that are read through MMIO repeat the others.
    int rank =
        (counter.label("path").contains("mmio") ? 6 : 0)
            + 2 * List.of("jobstats", "node", "ceems").indexOf(name.group(1))
            + (name.group(2) == null ? 1 : 0);
    return Optional.of(
        new RaplZone(
            zone.group(1).equals("dram") ? Device.Kind.DRAM : Device.Kind.PACKAGE,
            zone.group(3) == null ? socket : socket + "." + zone.group(3),
            rank));
  }
}
