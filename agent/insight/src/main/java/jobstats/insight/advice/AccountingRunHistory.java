package jobstats.insight.advice;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.accounting.JobRepository;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobId;
import jobstats.core.process.SideTasks;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.insight.script.BatchScript;
import jobstats.insight.script.Option;
import jobstats.insight.script.Request;
import jobstats.insight.workload.Workload;
import jobstats.insight.workload.Workloads;
import org.jspecify.annotations.Nullable;

/**
 * The past of some jobs. One query finds the runs of them all. Each question is asked once: when
 * its answer is needed, or earlier by one of the {@code start} methods.
 */
public final class AccountingRunHistory implements RunHistorySource {
  /** Up to so many jobs get a call of their own for their scripts. */
  private static final int FEW = 3;

  private final JobRepository source;
  private final RunReader reader;
  private final Workloads workloads;
  private final Map<Long, Supplier<Kills>> kills = new HashMap<>();
  private final Map<List<Long>, Supplier<Request>> requests = new ConcurrentHashMap<>();
  private final Function<Attempt, Optional<BatchScript>> files;
  private final List<Attempt> jobs;
  private @Nullable Supplier<Map<Workload, WorkloadRuns>> histories;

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
    this.reader = new RunReader(source, assessments, diagnoses);
    this.workloads = diagnoses.workloads();
    this.files = files;
    this.jobs = jobs;
  }

  /** Starts on the runs of the job's workload. */
  public void startOnRuns(Attempt job, SideTasks tasks) {
    if (histories == null && workloads.of(job.details()).isPresent()) {
      histories = tasks.start(() -> readRuns(job));
    }
  }

  /** Starts on its user's record, which is needed before time is cut. */
  public void startOnRecord(Attempt job, SideTasks tasks) {
    if (!comesWithRecord(job)) {
      kills.computeIfAbsent(
          job.details().submission().uid(), uid -> tasks.start(() -> reader.kills(uid)));
    }
  }

  /** Starts on its script. */
  public void startOnRequest(Attempt job, SideTasks tasks) {
    requests.computeIfAbsent(key(job), _ -> tasks.start(() -> readRequest(job)));
  }

  /** Whether this was made for just these jobs. */
  public boolean isOf(List<Attempt> others) {
    return jobs.stream()
        .map(AccountingRunHistory::key)
        .toList()
        .equals(others.stream().map(AccountingRunHistory::key).toList());
  }

  @Override
  public History history(Attempt job) {
    Optional<History> found = unlessFailed(() -> runs(job)).map(WorkloadRuns::history);
    return found
        .filter(_ -> comesWithRecord(job))
        .orElseGet(
            () ->
                found
                    .orElse(History.NONE)
                    .withKills(() -> unlessFailed(() -> kills(job.details().submission().uid()))));
  }

  /** The runs of a workflow's step are found among all its user's jobs, as the record is. */
  private boolean comesWithRecord(Attempt job) {
    return workloads.of(job.details()).filter(own -> !own.kind().hasOneName()).isPresent();
  }

  private Kills kills(long uid) {
    return kills.computeIfAbsent(uid, _ -> known(reader.kills(uid))).get();
  }

  private Optional<WorkloadRuns> runs(Attempt job) {
    Optional<Workload> own = workloads.of(job.details());
    if (own.isEmpty()) {
      // An array's tasks are runs of one script, whatever its name.
      String label = job.job().label();
      int mark = label.indexOf('_');
      return mark < 0 ? Optional.empty() : reader.ofArray(new JobId(label.substring(0, mark)));
    }
    if (histories == null) {
      histories = known(readRuns(job));
    }
    return Optional.ofNullable(histories.get().get(own.get()));
  }

  private Map<Workload, WorkloadRuns> readRuns(Attempt job) {
    List<Attempt> all = Stream.concat(jobs.stream(), Stream.of(job)).toList();
    long first = all.stream().mapToLong(one -> one.job().start()).min().orElseThrow();
    return reader.ofWorkloads(all.stream().map(Attempt::details).toList(), first);
  }

  private static <T> Supplier<T> known(T answer) {
    return () -> answer;
  }

  private static List<Long> key(Attempt job) {
    return List.of(job.job().rawId(), job.job().start());
  }

  private <T> T unlessFailed(Supplier<T> question) {
    if (failure != null) {
      throw failure;
    }
    try {
      return question.get();
    } catch (Failure e) {
      failure = e;
      throw e;
    }
  }

  @Override
  public Request request(Attempt job) {
    return requests.getOrDefault(key(job), () -> readRequest(job)).get();
  }

  private Request readRequest(Attempt job) {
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

  /** A site need not keep scripts, nor let us read them. */
  private Optional<BatchScript> stored(Attempt job) {
    try {
      return jobs.size() > FEW ? Optional.empty() : source.script(job.job()).map(BatchScript::new);
    } catch (Failure _) {
      return Optional.empty();
    }
  }
}
