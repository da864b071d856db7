package jobstats.insight.advice;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.JobScope;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobId;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.Effort;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.insight.script.BatchScript;
import jobstats.insight.script.Option;
import jobstats.insight.script.Request;
import jobstats.insight.workload.Workload;
import org.jspecify.annotations.Nullable;

/** The past of some jobs. One query finds the runs of them all. */
public final class AccountingRunHistory implements RunHistorySource {
  /** Up to so many jobs get a call of their own for their scripts. */
  private static final int FEW = 3;

  /** One user's jobs of one name. */
  public record Script(long uid, String name) {
    public static Script of(JobDetails job) {
      return new Script(job.submission().uid(), job.name());
    }
  }

  private final JobRepository source;
  private final Assessments assessments;
  private final Diagnoses diagnoses;
  private final Function<Attempt, Optional<BatchScript>> files;
  private final List<Attempt> jobs;
  private @Nullable Map<Workload, History> histories;

  /** Kept, as each of the other jobs would wait for the same fault. */
  private @Nullable Failure failure;

  /** {@code files} gives a job's script if it is still on disk as it was submitted. */
  public AccountingRunHistory(
      JobRepository source,
      Assessments assessments,
      Diagnoses diagnoses,
      Function<Attempt, Optional<BatchScript>> files,
      List<Attempt> jobs) {
    this.source = source;
    this.assessments = assessments;
    this.diagnoses = diagnoses;
    this.files = files;
    this.jobs = jobs;
  }

  @Override
  public History history(Attempt job) {
    if (failure != null) {
      throw failure;
    }
    Optional<Workload> own = diagnoses.workloads().of(job.details());
    try {
      if (own.isEmpty()) {
        return ofArray(job.job().label());
      }
      if (histories == null) {
        List<JobDetails> all =
            Stream.concat(jobs.stream(), Stream.of(job)).map(Attempt::details).toList();
        long first =
            jobs.stream().mapToLong(one -> one.job().start()).min().orElse(job.job().start());
        histories = new RunReader(source, assessments, diagnoses).ofWorkloads(all, first);
      }
      return histories.getOrDefault(own.get(), History.NONE);
    } catch (Failure e) {
      failure = e;
      throw e;
    }
  }

  /** An array's tasks are runs of one script, whatever its name. */
  private History ofArray(String label) {
    int mark = label.indexOf('_');
    return mark < 0
        ? History.NONE
        : new RunReader(source, assessments, diagnoses)
            .ofArray(new JobId(label.substring(0, mark)));
  }

  @Override
  public Request request(Attempt job) {
    Request request =
        Request.of(job.details().submission(), () -> files.apply(job).or(() -> stored(job)));
    OptionalLong perCpu =
        request.whole() || Request.MEMORY.stream().anyMatch(request::has)
            ? OptionalLong.empty()
            : source.mebibytesPerCpu(job.job());
    return perCpu.isPresent()
        ? request.with(Option.MEM_PER_CPU, perCpu.getAsLong() + "M")
        : request;
  }

  /**
   * The runs of some scripts, from a year before the second {@code since}. {@code each} sees them
   * all, in order.
   */
  public static Map<Script, History> read(
      JobRepository source,
      Assessments assessments,
      Diagnoses diagnoses,
      Set<Script> scripts,
      long since,
      Consumer<Attempt> each) {
    PrometheusConfig prometheus = assessments.prometheus().config();
    List<String> users =
        scripts.stream().map(script -> Long.toString(script.uid())).distinct().toList();
    JobQuery query =
        JobQuery.of(JobScope.ALL.withUsers(users))
            .named(scripts.stream().map(Script::name).collect(Collectors.toSet()))
            .since(since);
    Set<Detail> listed = Detail.plus(Detail.LISTED, Detail.USER_ID);
    Set<Detail> details = prometheus.isOff() ? Detail.plus(listed, Detail.COUNTS) : listed;
    Map<Script, List<PastRun>> runs = new HashMap<>();
    Map<Script, Integer> waiting = new HashMap<>();
    assessments
        .withoutEnergy()
        .forEach(
            sink ->
                source.history(
                    query,
                    History.REACH,
                    details,
                    job -> {
                      Script script = Script.of(job.details());
                      if (scripts.contains(script) && job.hasStarted()) {
                        sink.accept(job);
                      }
                      if (job.isWaiting()) {
                        waiting.merge(script, 1, Integer::sum);
                      }
                    }),
            JobRecord::attempts,
            prometheus.isOff() ? Effort.STORED : Effort.STORED_OR_COUNTED,
            some ->
                some.stream()
                    .map(job -> Map.entry(job.attempt(), PastRun.of(diagnoses.of(job))))
                    .toList(),
            some ->
                some.forEach(
                    one -> {
                      each.accept(one.getKey());
                      runs.computeIfAbsent(
                              Script.of(one.getKey().details()), _ -> new ArrayList<>())
                          .add(one.getValue());
                    }));
    Map<Script, History> histories = new HashMap<>();
    runs.forEach(
        (script, own) -> histories.put(script, new History(own, waiting.getOrDefault(script, 0))));
    return histories;
  }

  /** A site need not keep scripts, nor let us read them. */
  private Optional<BatchScript> stored(Attempt job) {
    try {
      return jobs.size() > FEW ? Optional.empty() : source.script(job.job()).map(BatchScript::new);
    } catch (Failure _) {
      return Optional.empty();
    }
  }
}
