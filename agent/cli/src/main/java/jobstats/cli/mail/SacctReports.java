package jobstats.cli.mail;

import com.sun.net.httpserver.Request;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.cli.command.Site;
import jobstats.cli.lookup.JobFinder;
import jobstats.cli.report.Reports;
import jobstats.core.config.Config;
import jobstats.core.config.StoreConfig;
import jobstats.core.fault.Log;
import jobstats.core.job.ClusterName;
import jobstats.core.job.JobId;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.Sacct;
import jobstats.core.slurm.SacctRow;
import jobstats.core.store.CommentStore;

/** Makes the reports that {@code jobstats ID} would, once accounting has the jobs' summaries. */
final class SacctReports implements ReportSource {
  private static final List<Field> FIELDS =
      Stream.concat(Sacct.BRIEF.stream(), Stream.of(Field.USER)).toList();

  private final Site site;

  SacctReports(Config config, InstantSource clock, Log log) {
    site =
        new Site(
            config.file(),
            InputStream.nullInputStream(),
            new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8),
            log,
            clock);
  }

  @Override
  public Map<Request, Letter> ready(String clusterName, List<Request> requests) {
    Optional<String> cluster =
        Optional.of(clusterName).filter(name -> !name.isEmpty()).map(ClusterName::checked);
    JobFinder finder = new JobFinder(site, cluster);
    JobFinder.Answer answer =
        finder.ask(
            requests.stream()
                .flatMap(request -> request.notice().job().stream())
                .distinct()
                .toList(),
            FIELDS);
    Set<Long> summarised = summarised(finder, answer);
    Map<Request, Letter> letters = new HashMap<>();
    Map<Request, JobId> wanted = new HashMap<>();
    for (Request request : requests) {
      Notice notice = request.notice();
      JobId id = notice.job().orElseThrow();
      List<SacctRow> own = answer.rows().stream().filter(notice::isAbout).toList();
      List<SacctRow> started = own.stream().filter(SacctRow::hasStarted).toList();
      boolean ended = !own.isEmpty() && own.stream().allMatch(SacctRow::hasEnded);
      if (started.isEmpty()) {
        if (ended) {
          letters.put(request, Letter.plain(notice));
        }
      } else if (request.overdue()
          || (ended && started.stream().allMatch(row -> summarised.contains(row.rawId())))) {
        // An array's last task has the array's number, so a task goes by its label.
        wanted.put(
            request, notice.wholeArray() ? id : new JobId(started.getLast().get(Field.JOB_ID)));
      }
    }
    if (!wanted.isEmpty()) {
      Map<JobId, String> texts =
          new Reports(site, cluster).plain(wanted.values().stream().distinct().toList());
      wanted.forEach(
          (request, id) ->
              letters.put(
                  request, new Letter(request.notice(), Optional.ofNullable(texts.get(id)))));
    }
    return letters;
  }

  /** The raw ids whose summary is stored, or never will be as the site's own comment is kept. */
  private Set<Long> summarised(JobFinder finder, JobFinder.Answer answer) {
    List<Row> rows = Sacct.rows(answer.rows(), answer.now()).stream().filter(Row::newest).toList();
    Map<Row, Js1> stored = finder.stored(rows);
    StoreConfig store = site.config().store();
    boolean keepsForeign = store.external().isEmpty() && !store.overwriteForeign();
    return rows.stream()
        .filter(
            row ->
                stored.containsKey(row) || (keepsForeign && CommentStore.isForeign(row.comment())))
        .map(row -> row.job().rawId())
        .collect(Collectors.toSet());
  }
}
