package jobstats.insight.ledger;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.Sacct;
import jobstats.core.slurm.SacctRow;

/** One user's jobs in Slurm's accounting, with every attempt. */
public record History(Sacct sacct, String user) {
  private static final int IDS_PER_CALL = 2000;
  private static final List<Field> FIELDS =
      List.of(
          Field.JOB_ID,
          Field.RAW_ID,
          Field.CLUSTER,
          Field.SUBMIT,
          Field.START,
          Field.END,
          Field.STATE,
          Field.NODES,
          Field.NODE_LIST,
          Field.TRES);

  /** The rows that each job names or leads, oldest first. */
  Map<QueuedJob, List<SacctRow>> of(List<QueuedJob> jobs) {
    Map<QueuedJob, List<SacctRow>> found = new LinkedHashMap<>();
    jobs.forEach(job -> found.put(job, List.of()));
    jobs.stream()
        .collect(Collectors.groupingBy(QueuedJob::cluster))
        .forEach(
            (cluster, all) ->
                all.stream()
                    .gather(Gatherers.windowFixed(IDS_PER_CALL))
                    .forEach(
                        some -> {
                          List<String> selection =
                              new ArrayList<>(
                                  List.of(
                                      "-j",
                                      some.stream()
                                          .map(job -> job.id().text())
                                          .collect(Collectors.joining(","))));
                          cluster.ifPresent(name -> selection.add("--clusters=" + name));
                          Map<String, List<SacctRow>> byName = new HashMap<>();
                          for (SacctRow row : rows(selection)) {
                            String label = row.get(Field.JOB_ID);
                            Stream.of(
                                    label,
                                    row.get(Field.RAW_ID),
                                    Long.toString(row.number(Field.JOB_ID)))
                                .distinct()
                                .forEach(
                                    name ->
                                        byName
                                            .computeIfAbsent(name, _ -> new ArrayList<>())
                                            .add(row));
                          }
                          some.forEach(
                              job ->
                                  found.put(job, byName.getOrDefault(job.id().text(), List.of())));
                        }));
    return found;
  }

  /** The rows of the last {@code span}, or of all time. */
  List<SacctRow> past(Optional<Duration> span) {
    return rows(
        List.of(
            "-S",
            span.map(length -> "now-" + length.toSeconds()).orElse("1970-01-03"),
            "-E",
            "now"));
  }

  private List<SacctRow> rows(List<String> selection) {
    List<SacctRow> rows = new ArrayList<>();
    sacct.stream(
        Stream.concat(Stream.of("-X", "-D", "--user=" + user), selection.stream()).toList(),
        FIELDS,
        rows::add);
    rows.sort(Comparator.comparingLong(row -> row.number(Field.SUBMIT)));
    return rows;
  }
}
