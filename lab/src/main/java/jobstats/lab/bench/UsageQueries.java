package jobstats.lab.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.process.Deadline;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Site;
import jobstats.lab.web.Visitor;

/** Times the questions of usage, each over about five years. */
final class UsageQueries {
  static final int DAYS = 5 * 365;

  /** Up to 30,000 lines. */
  private static final List<String> GROUPINGS =
      List.of(
          "user",
          "account",
          "name",
          "day",
          "account,month",
          "partition,week",
          "gpu_model,day",
          "user,qos",
          "account,week",
          "user,month");

  /** From 90,000 lines to 900,000, which come in parts. */
  private static final List<String> LONG_GROUPINGS =
      List.of("account,day", "user,week", "day,user", "user,day");

  /** More than the answer's head and its first line. */
  private static final int FIRST_BYTES = 4096;

  private static final long FIRST_LINE_MILLIS = 300;

  private record Timing(String by, long firstMillis, long millis) {}

  private final SplittableRandom random = new SplittableRandom(18);
  private final Site site;
  private final Visitor manager;
  private final String jobs;

  /** {@code jobs} says how many the index has. */
  UsageQueries(Site site, Visitor manager, String jobs) {
    this.site = site;
    this.manager = manager;
    this.jobs = jobs;
  }

  /** Each grouping once, after one round that warms the server up, with spans of its own. */
  List<Figure> figures(long mostMillis) {
    Stream.concat(GROUPINGS.stream(), Stream.of(LONG_GROUPINGS.getFirst())).forEach(this::ask);
    List<Timing> times =
        GROUPINGS.stream().map(this::ask).sorted(Comparator.comparingLong(Timing::millis)).toList();
    List<Figure> figures = new ArrayList<>();
    figures.add(
        Figure.of(
            jobs + " jobs, five years, the median grouping",
            times.get(times.size() / 2).millis() + " ms"));
    figures.add(
        Figure.of(
                jobs + " jobs, the slowest: " + times.getLast().by(),
                times.getLast().millis() + " ms")
            .target("under " + mostMillis + " ms", times.getLast().millis() < mostMillis));
    for (String by : LONG_GROUPINGS) {
      Timing time = ask(by);
      figures.add(firstLine(by + " (" + time.millis() + " ms in all)", time.firstMillis()));
    }
    figures.add(firstLine("user,day in the command's CSV", commandMillis()));
    long began = System.nanoTime();
    manager.ok("/usage?" + span());
    figures.add(
        Figure.of(jobs + " jobs, the Usage page with its worst jobs", since(began) + " ms"));
    return figures;
  }

  private Figure firstLine(String of, long millis) {
    return Figure.of(jobs + " jobs, the first line of " + of, millis + " ms")
        .target("under " + FIRST_LINE_MILLIS + " ms", millis < FIRST_LINE_MILLIS);
  }

  private Timing ask(String by) {
    long began = System.nanoTime();
    try (InputStream body = manager.open("/api/v1/usage?by=" + by + "&" + span())) {
      body.readNBytes(FIRST_BYTES);
      long first = since(began);
      body.transferTo(OutputStream.nullOutputStream());
      return new Timing(by, first, since(began));
    } catch (IOException e) {
      throw Failure.of("the answer by " + by + " broke off", e);
    }
  }

  private long commandMillis() {
    ProcessBuilder command =
        new ProcessBuilder(
                site.bin("jobstats").toString(),
                "usage",
                "-a",
                "-S",
                "now-" + DAYS + "days",
                "--by",
                "user,day",
                "--format",
                "csv")
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    command.environment().put("TZ", Lab.ZONE.getId());
    long began = System.nanoTime();
    try {
      Process process = command.start();
      try (BufferedReader lines = process.inputReader(StandardCharsets.UTF_8)) {
        if (Deadline.after(Duration.ofMinutes(1)).await(() -> lines.lines().limit(2).count()) < 2) {
          throw new Failure("the command printed no line");
        }
        return since(began);
      } finally {
        process.destroyForcibly();
      }
    } catch (IOException e) {
      throw Failure.of("cannot run the command", e);
    }
  }

  private String span() {
    LocalDate today = LocalDate.now(Lab.ZONE);
    return "from="
        + today.minusDays(DAYS - random.nextInt(30))
        + "&to="
        + today.minusDays(random.nextInt(30));
  }

  private static long since(long nanos) {
    return (System.nanoTime() - nanos) / 1_000_000;
  }
}
