package jobstats.energy.footprint;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import jobstats.core.config.Setting;
import jobstats.core.config.YamlFile;
import jobstats.core.csv.TimeColumn;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.file.TextFile;
import jobstats.energy.gpu.GpuCatalogue;

/** Reads a model's YAML file, of up to 32 MiB, 1,000 patterns and 8 million hours. */
public final class ModelFile {
  static final int MAX_BYTES = 32 << 20;

  private static final int MAX_PATTERNS = 1000;
  private static final int MAX_STEPS = 100;
  private static final int MAX_HOURS = 8_000_000;
  private static final Duration LONGEST_JOURNEY = Duration.ofDays(36_525);

  private long hours;

  private ModelFile() {}

  public static Model read(Path file, Supplier<GpuCatalogue> catalogue) {
    return parse(TextFile.read(file, MAX_BYTES), file.toString(), catalogue);
  }

  /** Parses the text of the file {@code source}. */
  public static Model parse(String text, String source, Supplier<GpuCatalogue> catalogue) {
    ModelFile reader = new ModelFile();
    Setting root =
        YamlFile.parseWithSeries(text, source, "hourly_starts")
            .withKeys("start", "server", "job", "usage_patterns");
    Setting start = root.get("start");
    Instant first =
        new TimeColumn(
                List.of(start.text().strip()),
                ZoneOffset.UTC,
                (_, problem) -> start.error("is wrong: " + problem))
            .read()
            .getFirst();
    Server server = ServerSettings.read(root.get("server"), catalogue);
    Model.Request job = request(root.get("job"));
    return new Model(
        first,
        server,
        job,
        named(
            root.get("usage_patterns"),
            MAX_PATTERNS,
            pattern -> reader.pattern(pattern, first, server)));
  }

  private static Model.Request request(Setting job) {
    job.withKeys(
        "request_duration", "compute_needed", "ram_needed", "data_transferred", "data_stored");
    Model.Request usual = Model.Request.DEFAULT;
    return new Model.Request(
        job.get("request_duration").positiveDuration(usual.duration()),
        Unit.GPUS.read(job.get("compute_needed"), usual.gpus()),
        Unit.SIZE.read(job.get("ram_needed"), usual.ramBytes()),
        Unit.SIZE.read(job.get("data_transferred"), usual.transferredBytes()),
        Unit.SIZE.read(job.get("data_stored"), usual.storedBytes()));
  }

  private Model.UsagePattern pattern(Setting section, Instant start, Server server) {
    section.withKeys("name", "carbon_intensity", "hourly_starts", "steps");
    String name = section.get("name").text().strip();
    double[] starts = starts(section.get("hourly_starts"), name, start);
    hours += starts.length;
    if (hours > MAX_HOURS) {
      throw section
          .get("hourly_starts")
          .error("takes the model past " + MAX_HOURS + " hours over all patterns");
    }
    Model.UsagePattern pattern =
        new Model.UsagePattern(
            name,
            Unit.INTENSITY.read(section.get("carbon_intensity"), server.intensity()),
            starts,
            named(section.get("steps"), MAX_STEPS, ModelFile::step));
    if (pattern.journey().compareTo(LONGEST_JOURNEY) > 0) {
      throw section.get("steps").error("last more than 100 years");
    }
    return pattern;
  }

  private static Model.Step step(Setting section) {
    section.withKeys("name", "duration", "calls");
    return new Model.Step(
        section.get("name").text().strip(),
        section.get("duration").duration(),
        section.get("calls").number(1, 0, 1e9));
  }

  private static double[] starts(Setting setting, String pattern, Instant start) {
    Optional<double[]> listed = setting.series();
    if (listed.isPresent()) {
      if (listed.get().length == 0) {
        throw setting.error("has no hours");
      }
      return listed.get();
    }
    Path file = setting.file();
    try {
      return StartsFile.read(file, pattern, start);
    } catch (Failure e) {
      throw setting.error("is wrong: " + Failure.reason(e));
    }
  }

  /** The items of a list, which must have a name each and no name twice. */
  private static <T> List<T> named(Setting list, int most, Function<Setting, T> reader) {
    if (list.items().isEmpty() || list.items().size() > most) {
      throw list.error("must list from 1 to " + most + " items");
    }
    Set<String> names = new HashSet<>();
    List<T> items = new ArrayList<>();
    for (Setting item : list.items()) {
      items.add(reader.apply(item));
      Setting name = item.get("name");
      if (name.text().isBlank() || !names.add(name.text().strip())) {
        throw name.error(
            name.text().isBlank()
                ? "is empty"
                : "is "
                    + Printable.quoted(name.text())
                    + " for the second time. Names must differ.");
      }
    }
    return items;
  }
}
