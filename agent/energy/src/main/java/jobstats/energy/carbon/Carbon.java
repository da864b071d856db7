package jobstats.energy.carbon;

import java.time.DateTimeException;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jobstats.core.config.Config;
import jobstats.core.config.Setting;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;

/**
 * The site's carbon intensity, safe to share between threads. A span with any gap in its data is
 * unknown. A fault of the API is logged and leaves a gap; a bad CSV file is a {@link Failure}.
 */
public final class Carbon {
  /** In g/kWh, well above the dirtiest power station. */
  static final int MAX_INTENSITY = 5000;

  private static final long HOUR = 3600;

  private final Grid grid;

  private Carbon(Grid grid) {
    this.grid = grid;
  }

  public static Optional<Carbon> of(Config config, Log log, InstantSource clock) {
    return of(config.root().get("carbon"), log, clock);
  }

  /** The source that a {@code carbon} section names, if there is such a section. */
  public static Optional<Carbon> of(Setting section, Log log, InstantSource clock) {
    if (!section.isSet()) {
      return Optional.empty();
    }
    section.withKeys("intensity", "csv", "timezone", "uk");
    List<Grid> grids = new ArrayList<>();
    section
        .get("intensity")
        .ifSet(grams -> new FixedGrid(grams.number(0, MAX_INTENSITY)))
        .ifPresent(grids::add);
    section
        .get("csv")
        .optionalFile()
        .ifPresent(file -> grids.add(new CsvGrid(file, zone(section.get("timezone")), clock)));
    if (section.get("uk").isWritten()) {
      grids.add(BritishGrid.of(section.get("uk"), log, clock));
    }
    if (grids.size() != 1) {
      throw section.error("must have exactly one of intensity, csv and uk");
    }
    return Optional.of(new Carbon(grids.getFirst()));
  }

  private static ZoneId zone(Setting setting) {
    try {
      return setting.isSet() ? ZoneId.of(setting.text().strip()) : ZoneOffset.UTC;
    } catch (DateTimeException _) {
      throw setting.expected("a time zone, such as Europe/Paris");
    }
  }

  /** The mean over a span, weighted by overlap. An empty span has the intensity of its start. */
  public Optional<Intensity> over(long start, long end) {
    long until = Math.max(end, start + 1);
    return IntensitySeries.mean(grid.periods(start, until), start, until);
  }

  /** The mean weighted by energy; by time, if the profile draws no power at all. */
  public Optional<Intensity> over(List<Load> profile) {
    if (profile.isEmpty()) {
      return Optional.empty();
    }
    long start = profile.stream().mapToLong(Load::start).min().orElseThrow();
    long end = profile.stream().mapToLong(Load::end).max().orElseThrow();
    IntensitySeries timeline = IntensitySeries.of(grid.periods(start, end));
    WeightedIntensity blend = new WeightedIntensity();
    for (Load load : profile) {
      if (load.watts() > 0 && load.end() > load.start()) {
        Optional<Intensity> part = timeline.over(load.start(), load.end());
        if (part.isEmpty()) {
          return Optional.empty();
        }
        blend.add(part.get(), load.watts() * (double) (load.end() - load.start()));
      }
    }
    return blend.mean().or(() -> over(start, end));
  }

  /** Gets a span in few calls, ahead of many questions about its parts. */
  public void prefetch(long start, long end) {
    grid.periods(start, end);
  }

  /** What is expected in the 48 hours from {@code now}. Here a fault of the API is a failure. */
  public List<Period> forecast(long now) {
    return grid.forecast(now, now + 48 * HOUR);
  }

  /** The same source, which answers from its cache alone. */
  public Carbon offline() {
    return new Carbon(grid.offline());
  }

  /** Where the figures come from, to follow "from". */
  public String source() {
    return grid.name();
  }
}
