package jobstats.web.api;

import static jobstats.web.api.CommonKeys.ACCOUNTS;
import static jobstats.web.api.CommonKeys.AGE;
import static jobstats.web.api.CommonKeys.ATTEMPT;
import static jobstats.web.api.CommonKeys.CAVEAT;
import static jobstats.web.api.CommonKeys.CLUSTER;
import static jobstats.web.api.CommonKeys.FROM;
import static jobstats.web.api.CommonKeys.ID;
import static jobstats.web.api.CommonKeys.MEASURING;
import static jobstats.web.api.CommonKeys.NAME;
import static jobstats.web.api.CommonKeys.PARTITIONS;
import static jobstats.web.api.CommonKeys.STATES;
import static jobstats.web.api.CommonKeys.TO;
import static jobstats.web.api.CommonKeys.USERS;
import static jobstats.web.api.CommonKeys.WAIT_RANGE;
import static jobstats.web.api.Property.integer;
import static jobstats.web.api.Property.key;
import static jobstats.web.api.Property.list;
import static jobstats.web.api.Property.number;
import static jobstats.web.api.Property.sentences;
import static jobstats.web.api.Property.text;
import static jobstats.web.api.Property.time;
import static jobstats.web.api.Property.truth;
import static jobstats.web.api.Property.word;

import java.time.ZoneOffset;
import java.util.stream.Stream;
import jobstats.core.json.Json;
import jobstats.insight.compare.ComparedRun;
import jobstats.insight.compare.Neighbour;
import jobstats.insight.table.Column;
import jobstats.insight.totals.Columns;
import jobstats.insight.waiting.Outlook;

/** The operations on jobs. */
public final class JobApi {
  private static final String UNKNOWN =
      "The job or the cluster is unknown, or you may not see the job.";
  private static final String NOT_STARTED = "The job has not started.";

  private static final String PURGED = "Slurm has purged the job.";
  private static final Schema CAUSE =
      Schema.object(
          text("job_id", "The job, or those of an array's tasks that wait for this cause."),
          integer("tasks", "How many those are."),
          text("reason", "Slurm's word, such as `Dependency`."),
          text("message", "That in plain words."),
          sentences("details", "What more is known."),
          list(
              "limits",
              Schema.object(
                  text("holder", "Such as `QOS long` or `account physics`."),
                  text("name", "Such as `MaxTRESPerUser`."),
                  text("resource", "A TRES, `jobs` or `time`."),
                  integer("value", "The limit. Memory is in MiB, and time in minutes."),
                  integer("asked", "What the job asks for.").optional(),
                  integer("used", "What is in use, if you may see all the jobs that count.")
                      .optional()),
              "The limits that hold it back."),
          word("can_start", Outlook.values(), "Whether it can ever start."),
          text("advice", "What to do.").optional());

  private static final Schema RUN =
      ColumnKeys.row(ComparedRun.columns(ZoneOffset.UTC)).named("ComparedRun");

  private static final Schema FACT =
      Schema.object(
          text("name", "For programs."),
          text("title", "For people."),
          key("value", Schema.of("number", "string", "null"), "This run's; null if it is unknown."),
          key(
              "others",
              Schema.of("number", "string", "null"),
              "What is usual for the others; null if it is unknown."),
          truth("differs", "Null unless both are known.").orNull());

  public static final Operation LIST =
      Operation.of(
              "listJobs",
              "Lists the attempts that ended in some days, and the running ones if those reach"
                  + " today",
              Schema.object(
                  list(
                      "jobs",
                      JobSchemas.BRIEF,
                      "Running jobs, and then the latest to end, unless they are sorted."),
                  text("next", "If more follow: give this as `after`.").optional(),
                  truth(
                          "truncated",
                          "With a sort: whether there were more jobs than one sort keeps.")
                      .optional(),
                  MEASURING.optional(),
                  AGE))
          .taking(
              CLUSTER,
              FROM,
              TO,
              USERS,
              ACCOUNTS,
              PARTITIONS,
              STATES,
              NAME,
              key(
                  "limit",
                  Schema.range(1, 1000).with("default", Json.of(50)),
                  "The most jobs in one answer."),
              text("after", "The `next` of the answer before."),
              key(
                  "sort",
                  Schema.words(Columns.ofJobs().stream().map(Column::name)),
                  "A column of `jobstats list`. Numbers go from high to low and texts from A to Z."
                      + " What is unknown comes last."),
              truth("reverse", "Whether to turn the order round."));

  public static final Operation JOB =
      ofJob(
              Operation.of(
                  "getJob",
                  "One job, with its summary, notes and sections",
                  Schema.either(JobSchemas.WHOLE, JobSchemas.PURGED)))
          .taking(ATTEMPT)
          .refusing(409, NOT_STARTED);

  public static final Operation SERIES =
      ofJob(
              Operation.of(
                  "getJobSeries",
                  "A job's use over time",
                  Schema.object(ColumnKeys.named("job_id"))
                      .and(
                          time("from", "Where the plots begin"),
                          time("to", "Where they end"),
                          JobSchemas.PHASES,
                          list("plots", JobSchemas.PLOT, "Each has up to about 600 points."),
                          list(
                              "empty",
                              Schema.object(
                                  key("key", JobSchemas.PLOT_KEY, "Which plot it is."),
                                  text("title", "For people."),
                                  text("reason", "Why it has no line.")),
                              "The plots that were asked for and have no line."))))
          .taking(
              ATTEMPT,
              key(
                  "plot",
                  JobSchemas.PLOT_KEY,
                  "One plot; by default all. Those of GPUs need a job with GPUs."),
              time("from", "Where to begin, if not at the job's start"),
              time("to", "Where to end, if not at the job's end"),
              text("node", "One of the job's nodes; by default all."))
          .refusing(409, NOT_STARTED)
          .refusing(410, PURGED);

  public static final Operation WAITING =
      ofJob(
              Operation.of(
                  "getJobWaiting",
                  "Why a job waits",
                  Schema.object(ColumnKeys.named("job_id", "cluster", "name", "user", "account"))
                      .and(
                          text(
                              "partition",
                              "The partitions in which it may run, with commas between them."),
                          text("qos", "Its QOS."),
                          text("state", "The controller's state, such as `PENDING`."),
                          time("submit", "When it was submitted"),
                          integer("restarts", "How often it was requeued."),
                          list(
                              "causes", CAUSE, "One, or for an array one for each group of tasks."),
                          integer(
                              "unexplained_tasks", "The waiting tasks that `causes` leaves out."),
                          key("similar_waits", WAIT_RANGE, "How long like jobs waited.")
                              .optional())))
          .taking(ATTEMPT)
          .refusing(409, "The job does not wait.")
          .refusing(410, PURGED);

  public static final Operation COMPARE =
      ofJob(
              Operation.of(
                  "compareJob",
                  "A run beside its workload's earlier runs, or beside another job",
                  CommonKeys.slow(
                      key("job", RUN, "This run."),
                      list("others", RUN, "Those that it is compared with."),
                      text("workload", "Its workload's name; null beside a named job.").orNull(),
                      number("usual_seconds", "The others' median run time."),
                      number("ratio", "Its run time divided by that."),
                      text("headline", "The result in one sentence."),
                      sentences("remarks", "What more there is to say."),
                      list("facts", FACT.named("Fact"), "All that was compared."),
                      list(
                          "differences",
                          FACT.and(text("sentence", "The difference in words.")),
                          "The facts that differ."),
                      list(
                          "neighbours",
                          ColumnKeys.row(Neighbour.columns()),
                          "The ten largest jobs on its nodes, of those that you may see."))))
          .taking(ATTEMPT, text("with", "The other job's id."))
          .refusing(409, "A job has not started; or there is no earlier run, and none is named.")
          .refusing(410, "Slurm has purged a job.");

  public static final Operation BUNDLE =
      ofJob(
              Operation.ofFile(
                  "getJobBundle", "A job's energy bundle, as a tar.gz", "application/gzip"))
          .taking(ATTEMPT)
          .refusing(409, "The job has not ended.")
          .refusing(
              410, "Slurm has purged it, its samples have expired, or it has no energy data.");

  public static final Operation TAGS =
      ofJob(
              Operation.of(
                  "tagJob", "Starts or stops a phase of your own running job", Schema.object()))
          .needing(
              key("mark", Schema.words(Stream.of("start", "stop")), "What the phase does now."),
              text("name", "The phase: up to 64 letters, digits, `_`, `.` and `-`."))
          .refusing(409, "The job does not run, it has 500 phases, or that phase was not started.");

  public static final Operation TOP =
      Operation.of(
              "listRunningJobs",
              "What running jobs do now",
              Schema.object(
                  list(
                      "jobs",
                      ColumnKeys.row(Columns.ofRunningJobs()).named("RunningJob"),
                      "What is unknown is null."),
                  MEASURING,
                  AGE,
                  CAVEAT))
          .taking(
              CLUSTER,
              USERS,
              ACCOUNTS,
              PARTITIONS,
              NAME,
              key(
                  "idle_minutes",
                  Schema.range(0, 366 * 24 * 60),
                  "Only the jobs with GPUs that have been idle for this long."));

  private JobApi() {}

  private static Operation ofJob(Operation operation) {
    return operation.needing(ID).taking(CLUSTER).refusing(404, UNKNOWN);
  }
}
