package jobstats.insight.advice;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobDetails;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.JobRecord;
import jobstats.core.slurm.JobSource;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.Effort;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.insight.script.BatchScript;
import jobstats.insight.script.Request;
import org.jspecify.annotations.Nullable;

/** The past of some jobs, through sacct. One call finds the runs of them all. */
public final class SacctRunHistory implements RunHistorySource {
  /** sacct splits a list at commas and quotes, and other names are picked from the answer. */
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\w.+@/=-]{1,200}");

  /** What tells a run. */
  private static final List<Field> FIELDS = Field.plus(Field.LISTED, Field.UID);

  private static final int MOST_NAMES = 300;

  /** Up to so many jobs get a call of their own for their scripts. */
  private static final int FEW = 3;

  /** One user's jobs of one name. */
  public record Script(long uid, String name) {
    public static Script of(JobDetails job) {
      return new Script(job.submission().uid(), job.name());
    }
  }

  private final JobSource source;
  private final Assessments assessments;
  private final Diagnoses diagnoses;
  private final Function<Attempt, Optional<BatchScript>> files;
  private final List<Attempt> jobs;
  private @Nullable Map<Script, History> histories;

  /** {@code files} gives a job's script if it is still on disk as it was submitted. */
  public SacctRunHistory(
      JobSource source,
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
    if (histories == null) {
      Set<Script> scripts =
          Stream.concat(jobs.stream(), Stream.of(job))
              .map(one -> Script.of(one.details()))
              .collect(Collectors.toSet());
      long first =
          jobs.stream().mapToLong(one -> one.job().start()).min().orElse(job.job().start());
      histories = read(source, assessments, diagnoses, scripts, first, _ -> {});
    }
    return histories.getOrDefault(Script.of(job.details()), new History(List.of(), 0));
  }

  @Override
  public Request request(Attempt job) {
    return Request.of(job.details().submission(), () -> files.apply(job).or(() -> stored(job)));
  }

  /**
   * The runs of some scripts, from a year before the second {@code since}. {@code each} sees them
   * all, in order.
   */
  public static Map<Script, History> read(
      JobSource source,
      Assessments assessments,
      Diagnoses diagnoses,
      Set<Script> scripts,
      long since,
      Consumer<Attempt> each) {
    PrometheusConfig prometheus = assessments.prometheus().config();
    Map<Script, List<PastRun>> runs = new HashMap<>();
    Map<Script, Integer> waiting = new HashMap<>();
    assessments
        .withoutEnergy()
        .forEach(
            sink ->
                select(
                    source,
                    scripts,
                    since,
                    prometheus.isOff() ? Field.withCounts(FIELDS) : FIELDS,
                    job -> {
                      Script script = new Script(job.uid(), job.name());
                      if (scripts.contains(script) && job.hasStarted()) {
                        sink.accept(job);
                      } else if (!job.hasEnded()) {
                        waiting.merge(script, 1, Integer::sum);
                      }
                    }),
            JobRecord::attempts,
            Effort.STORED,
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

  /** sacct refuses the name of a user who has left. */
  private static void select(
      JobSource source,
      Set<Script> scripts,
      long since,
      List<Field> fields,
      Consumer<JobRecord> sink) {
    Set<String> users =
        scripts.stream().map(script -> Long.toString(script.uid())).collect(Collectors.toSet());
    Set<String> names = scripts.stream().map(Script::name).collect(Collectors.toSet());
    List<String> options =
        new ArrayList<>(
            List.of(areListable(users) ? "--user=" + String.join(",", users) : "--allusers"));
    if (areListable(names)) {
      options.add("--name=" + String.join(",", names));
    }
    try {
      source.eachAttempt(options, since, History.REACH, fields, sink);
    } catch (Failure e) {
      if (!Failure.reason(e).contains("Invalid user")) {
        throw e;
      }
      options.set(0, "--allusers");
      source.eachAttempt(options, since, History.REACH, fields, sink);
    }
  }

  private static boolean areListable(Set<String> names) {
    return names.size() <= MOST_NAMES && names.stream().allMatch(PLAIN_NAME.asMatchPredicate());
  }

  private Optional<BatchScript> stored(Attempt job) {
    try {
      return jobs.size() > FEW ? Optional.empty() : source.script(job.job()).map(BatchScript::new);
    } catch (Failure _) {
      return Optional.empty();
    }
  }
}
