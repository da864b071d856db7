package jobstats.energy.carbon;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import jobstats.core.csv.CsvColumn;
import jobstats.core.csv.CsvTable;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;

/** Intensities from a CSV file, which a long-lived service reads again when it changes. */
final class CsvGrid implements Grid {
  private static final long HOUR = 3600;
  private static final CsvColumn TIME =
      CsvColumn.named(
          "time",
          "(date ?time|time ?stamp|date/time|start( time)?|from)( ?\\(?(utc|gmt)\\)?)?",
          "(time|date|hour)( ?\\(?(utc|gmt)\\)?)?");
  private static final CsvColumn INTENSITY =
      CsvColumn.named(
          "intensity",
          ".*intensity.*(life ?-?cycle|lca).*",
          "(carbon ?)?intensity( ?\\(?g.*)?",
          ".*intensity.*",
          "g ?(co.{1,4})? ?(/|per)? ?kwh",
          ".*co[2₂].*(/|per) ?([kmg]?wh|[mg]j).*",
          "[a-z]+ ?/ ?[kmg]?wh");
  private static final List<String> FUELS =
      List.of(
          "biomass",
          "coal",
          "gas",
          "geothermal",
          "hydro",
          "imports",
          "nuclear",
          "oil",
          "other",
          "solar",
          "wind");

  private final Path file;
  private final ZoneId zone;
  private final InstantSource clock;
  private IntensitySeries timeline = new IntensitySeries();
  private Optional<FileTime> modified = Optional.empty();
  private Optional<Failure> fault = Optional.empty();
  private Instant nextLook = Instant.MIN;

  CsvGrid(Path file, ZoneId zone, InstantSource clock) {
    this.file = file;
    this.zone = zone;
    this.clock = clock;
  }

  @Override
  public synchronized List<Period> periods(long start, long end) {
    if (clock.instant().isAfter(nextLook)) {
      nextLook = clock.instant().plusSeconds(60);
      try {
        Optional<FileTime> now = Optional.of(modified());
        if (!now.equals(modified)) {
          timeline = read(CsvTable.read(file, TIME, INTENSITY));
          modified = now;
        }
        fault = Optional.empty();
      } catch (Failure e) {
        fault = Optional.of(e);
        nextLook = clock.instant().plusSeconds(2);
      }
    }
    if (fault.isPresent()) {
      throw fault.get();
    }
    return timeline.within(start, end);
  }

  private FileTime modified() {
    try {
      return Files.getLastModifiedTime(file);
    } catch (IOException e) {
      throw Failure.of("cannot read " + file, e);
    }
  }

  private IntensitySeries read(CsvTable table) {
    List<Instant> times = table.times(TIME, zone);
    List<OptionalDouble> grams = table.numbers(INTENSITY);
    String heading = (table.heading(INTENSITY) + " " + table.unit(INTENSITY)).strip();
    double unit =
        IntensityUnit.gramsPerKwh(heading)
            .orElseThrow(
                () ->
                    new Failure(
                        "%s: the unit of %s is not known. Give the intensity in g, kg, t or lb for each kWh or MWh, as in gCO2e/kWh."
                            .formatted(file, Printable.quoted(heading))));
    Map<String, List<OptionalDouble>> fuels = new LinkedHashMap<>();
    for (String fuel : FUELS) {
      CsvColumn column = CsvColumn.named(fuel, fuel + " ?\\(?(%|perc|percent)\\)?");
      if (table.has(column)) {
        fuels.put(fuel, table.numbers(column));
      }
    }
    Map<Long, Intensity> rows = new HashMap<>();
    for (int row = 0; row < table.size(); row++) {
      if (grams.get(row).isPresent()) {
        Intensity intensity = new Intensity(unit * grams.get(row).getAsDouble(), mix(fuels, row));
        if (intensity.gramsPerKwh() < 0 || intensity.gramsPerKwh() > Carbon.MAX_INTENSITY) {
          throw table.error(
              row, "an intensity must be from 0 to " + Carbon.MAX_INTENSITY + " g/kWh");
        }
        Intensity earlier = rows.put(times.get(row).getEpochSecond(), intensity);
        if (earlier != null && !earlier.equals(intensity)) {
          throw table.error(
              row,
              times.get(row)
                  + " has two different rows. Keep one grid zone in the file, and set"
                  + " carbon.timezone if its times are local.");
        }
      }
    }
    long step = step(times);
    return IntensitySeries.of(
        rows.entrySet().stream()
            .map(row -> new Period(row.getKey(), row.getKey() + step, row.getValue()))
            .toList());
  }

  private static Map<String, Double> mix(Map<String, List<OptionalDouble>> fuels, int row) {
    Map<String, Double> mix = new LinkedHashMap<>();
    fuels.forEach(
        (fuel, percents) -> percents.get(row).ifPresent(percent -> mix.put(fuel, percent)));
    return mix;
  }

  /** How long a row is valid: the shortest step between rows, and at most an hour. */
  private static long step(List<Instant> times) {
    long[] starts = times.stream().mapToLong(Instant::getEpochSecond).sorted().distinct().toArray();
    return IntStream.range(1, starts.length)
        .mapToLong(i -> starts[i] - starts[i - 1])
        .reduce(HOUR, Math::min);
  }

  @Override
  public String name() {
    return file.toString();
  }
}
