package jobstats.lab.bench;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.file.TextFile;
import jobstats.core.job.JobState;
import jobstats.core.json.JsonReader;
import jobstats.core.text.Figures;
import jobstats.lab.cluster.Lab;

/**
 * The record of time advice on a real log, which is loaded as job rows. The log is a CSV file with
 * the columns user, name, submit, start, seconds, cpus and limit, whose times are in seconds. The
 * shares are worked out here, apart from the product's own.
 */
record WorkloadReplay(Path log) implements Suite {
  private static final List<String> COLUMNS =
      List.of("user", "name", "submit", "start", "seconds", "cpus", "limit");
  private static final double MOST_KILLED = 5;
  private static final double LEAST_CUT = 14;
  private static final int FIRST_UID = 70_000;

  private record Entry(
      int id,
      String user,
      String name,
      long submit,
      long start,
      long seconds,
      long cpus,
      long limit) {}

  @Override
  public List<Figure> run(Rig rig) {
    List<Entry> entries = read();
    load(rig.lab(), entries);
    Map<String, OptionalDouble> advice = new HashMap<>();
    JsonReader.read(
            rig.install("replay")
                .jobstats("advise", "--backtest", "-a", "-S", "1971-01-01", "--format", "json")
                .checked(),
            "the backtest")
        .elements()
        .forEach(
            row ->
                advice.put(
                    row.at("job_id").text().orElse(""), row.at("advised_time_minutes").number()));
    if (advice.size() != entries.size()) {
      throw new Failure("the backtest has " + advice.size() + " of " + entries.size() + " jobs");
    }
    int advised = 0;
    int killed = 0;
    double unused = 0;
    double cut = 0;
    for (Entry job : entries.stream().filter(one -> one.seconds() < one.limit()).toList()) {
      double seconds =
          60 * advice.getOrDefault(Integer.toString(job.id()), OptionalDouble.empty()).orElse(0);
      unused += (double) (job.limit() - job.seconds());
      advised += seconds > 0 ? 1 : 0;
      killed += seconds > 0 && (double) job.seconds() > seconds ? 1 : 0;
      cut += seconds > 0 && (double) job.seconds() <= seconds ? (double) job.limit() - seconds : 0;
    }
    double killedShare = 100.0 * killed / Math.max(1, advised);
    double cutShare = 100 * cut / unused;
    return List.of(
        Figure.of("jobs advised", advised + " of " + entries.size()),
        Figure.of("of those, killed", Figures.fixed(killedShare, 2) + "%")
            .target("at most " + MOST_KILLED + "%", killedShare <= MOST_KILLED),
        Figure.of("unused limit cut", Figures.fixed(cutShare, 2) + "%")
            .target("at least " + LEAST_CUT + "%", cutShare >= LEAST_CUT));
  }

  private List<Entry> read() {
    List<String> lines =
        TextFile.read(log, 200 << 20).lines().filter(line -> !line.isBlank()).toList();
    if (lines.isEmpty() || !lines.getFirst().equals(String.join(",", COLUMNS))) {
      throw new Failure(log + " must begin with the line " + String.join(",", COLUMNS));
    }
    List<Entry> entries = new ArrayList<>();
    for (String line : lines.subList(1, lines.size())) {
      if (!line.matches("\\w+,\\w+(,\\d{1,10}){5}")) {
        throw new Failure(
            log + " has a line that is not two words and five numbers: " + Printable.quoted(line));
      }
      String[] cells = line.split(",", -1);
      long[] numbers = Stream.of(cells).skip(2).mapToLong(Long::parseLong).toArray();
      entries.add(
          new Entry(
              entries.size() + 1,
              cells[0],
              cells[1],
              numbers[0],
              numbers[1],
              numbers[2],
              numbers[3],
              numbers[4]));
    }
    return entries;
  }

  /** The log ends a day ago. Its users have no accounts here, and go by number. */
  private static void load(Lab lab, List<Entry> entries) {
    long origin =
        Instant.now().getEpochSecond()
            - 86_400
            - entries.stream().mapToLong(job -> job.start() + job.seconds()).max().orElse(0);
    Map<String, Integer> uids = new HashMap<>();
    entries.forEach(job -> uids.putIfAbsent(job.user(), FIRST_UID + uids.size()));
    String head =
        "INSERT INTO "
            + lab.jobTable()
            + " (id_job, id_user, job_name, time_submit, time_eligible, time_start, time_end,"
            + " timelimit, state, cpus_req, tres_alloc, nodes_alloc, nodelist, `partition`,"
            + " id_assoc, id_qos, het_job_offset) VALUES ";
    lab.sql(
        entries.stream()
            .map(
                job ->
                    "(%d, %d, '%s', %d, %d, %d, %d, %d, %d, %d, '1=%d,4=1', 1, 'n1', 'main', 0, 1, 0xfffffffe)"
                        .formatted(
                            job.id(),
                            uids.get(job.user()),
                            job.name(),
                            origin + job.submit(),
                            origin + job.submit(),
                            origin + job.start(),
                            origin + job.start() + job.seconds(),
                            Math.ceilDiv(job.limit(), 60),
                            (job.seconds() < job.limit() ? JobState.COMPLETED : JobState.TIMEOUT)
                                .code(),
                            job.cpus(),
                            job.cpus()))
            .gather(Gatherers.windowFixed(1000))
            .map(rows -> head + String.join(",", rows))
            .collect(Collectors.joining(";", "SET sql_mode = '';", "")));
  }
}
