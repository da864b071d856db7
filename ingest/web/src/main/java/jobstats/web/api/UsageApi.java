package jobstats.web.api;

import static jobstats.web.api.CommonKeys.ACCOUNTS;
import static jobstats.web.api.CommonKeys.CAVEAT;
import static jobstats.web.api.CommonKeys.CLUSTER;
import static jobstats.web.api.CommonKeys.FROM;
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

import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.insight.advice.TaskAdvice;
import jobstats.insight.nodes.NodeReport;
import jobstats.insight.totals.Columns;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsageSelection;

/** The operations on many jobs together. */
public final class UsageApi {
  private static final String FILLING = "The usage index is still being filled.";

  private static final Schema HEAD =
      Schema.object(
          text("subject", "Whose jobs these are, for people."),
          truth("complete", "False if jobs may be missing."),
          truth(
              "narrowed",
              "Whether you asked for jobs that you may not see, and got only the rest."),
          sentences("caveats", "What the answer lacks."),
          truth("filling", "Whether the index is still reading Slurm's older jobs."),
          number("progress", "How far it is with that, from 0 to 1."),
          time("updated", "When the index last caught up"),
          text("zone", "The time zone of the days."),
          truth("everyone", "Whether you may see all jobs."),
          text("currency", "The site's word for the unit of `cost`."),
          text("pricing", "A sentence on the rates.").optional(),
          CAVEAT,
          CapacitySchemas.TOTAL,
          CapacitySchemas.NOTES);

  private static final Schema TOTALS = ColumnKeys.row(Columns.ofUsage(true, ""));

  private static final Schema GROUP =
      TOTALS.and(
          Stream.of(UsageKey.values())
              .map(by -> Property.text(by.key(), "The group, if `by` has this key.").optional()));

  public static final Operation USAGE =
      ofGroups(
          Operation.of(
              "getUsage",
              "A period's usage, of all the jobs that you may see",
              HEAD.and(
                  list(
                      "groups",
                      GROUP.named("UsageGroup"),
                      "A job is spread evenly over its time. What is unknown is null."),
                  key("total", TOTALS.named("UsageTotals"), "Of all groups."))));

  public static final Operation CAPACITY =
      ofPeriod(
              Operation.of(
                  "getCapacity",
                  "For managers: capacity and demand in each month",
                  HEAD.and(
                      list(
                          "partitions",
                          CapacitySchemas.month(text("partition", "The partition."))
                              .named("PartitionMonth"),
                          "Each partition's months."),
                      list(
                          "gpu_models",
                          CapacitySchemas.month(text("gpu_model", "The model of GPU."))
                              .named("GpuModelMonth"),
                          "Each model's months."),
                      text("rule", "Sentences on how to read these."))))
          .refusing(
              400,
              "An argument is wrong, or `user` or `account` is given: the capacity is that of all"
                  + " jobs.")
          .refusing(403, "You are no manager.");

  public static final Operation SUMS =
      ofGroups(
              Operation.of(
                  "getUsageSums",
                  "Only for `jobstats usage` of the same release: unrounded sums",
                  "application/x-ndjson",
                  Schema.TEXT.described("Lines of JSON, whose form can change with any release.")))
          .taking(
              truth("parts", "Whether to get a long table in parts."),
              text("after", "The `next` of the part before."),
              truth("capacity", "Whether a whole table is to have the capacity, in words."));

  public static final Operation REPORT =
      ofGroups(
              Operation.of(
                  "getUsageReport", "A period's usage as one HTML file", "text/html", Schema.TEXT))
          .refusing(409, FILLING);

  public static final Operation EXPORT =
      Operation.ofFile(
              "exportUsage", "The whole usage index as Parquet", "application/vnd.apache.parquet")
          .refusing(409, FILLING);

  public static final Operation WAITS =
      Operation.of("getWaits", "How long jobs of about this size have waited", WAIT_RANGE)
          .needing(text("partition", "One partition."))
          .taking(
              CLUSTER,
              key("cpus", Schema.range(1, 1 << 24), "The cores, over all nodes; by default 1."),
              key("gpus", Schema.range(0, 1 << 24), "The GPUs, over all nodes; by default none."),
              text("gpu_type", "Their Gres type."),
              integer("memory_bytes", "The memory, over all nodes."),
              integer("time_minutes", "The time limit."));

  public static final Operation WORKFLOWS =
      Operation.of(
              "getWorkflowAdvice",
              "Advice for each process or rule of workflows",
              CommonKeys.slow(
                  list(
                      "tasks",
                      ColumnKeys.row(TaskAdvice.COLUMNS).named("TaskAdvice"),
                      "What is unknown is null.")))
          .orAnswering(
              "text/plain",
              Schema.TEXT.described("The Nextflow configuration, or the Snakemake profile."))
          .taking(
              CLUSTER,
              FROM,
              TO,
              USERS,
              ACCOUNTS,
              truth(
                  "exact_account",
                  "False includes the sub-accounts of `account`; by default they are left out."),
              PARTITIONS,
              STATES,
              NAME,
              text(
                  "attempts",
                  "With any value, the earlier attempts of requeued jobs are selected too."),
              key(
                  "format",
                  Schema.words(Stream.of("json", "nextflow", "snakemake")),
                  "By default JSON; else that tool's file."))
          .refusing(400, "An argument is wrong, or a file is asked for tasks of several users.")
          .refusing(
              404,
              "The cluster is unknown, or a file is asked for and none of the jobs is of that"
                  + " tool.")
          .refusing(
              503,
              "A file is asked for while the jobs are being read, or the database is away. Ask"
                  + " again.");

  public static final Operation NODES =
      Operation.of(
              "listSuspectNodes",
              "The nodes and GPUs on which jobs that started in up to 366 days were slow or failed",
              CommonKeys.slow(
                  list(
                      "nodes",
                      ColumnKeys.row(NodeReport.columns()).named("SuspectNode"),
                      "The most core-hours lost first."),
                  sentences("notes", "What was compared, and what could not be.")))
          .taking(CLUSTER, FROM, TO);

  private UsageApi() {}

  private static Operation ofPeriod(Operation operation) {
    return operation.taking(
        text(
            "cluster",
            "Clusters, with commas between them, or `all`; by default the server's first."),
        FROM,
        TO,
        time("start", "In place of `from`: where the period begins"),
        time("end", "In place of `to`: where it ends"),
        text(
            "zone", "The time zone of the days, such as `Europe/Berlin`; by default the server's."),
        PARTITIONS);
  }

  private static Operation ofGroups(Operation operation) {
    String keys =
        Stream.of(UsageKey.values())
            .map(by -> "`" + by.key() + "`")
            .collect(Collectors.joining(", "));
    return ofPeriod(operation)
        .taking(
            Property.text(
                "by",
                "One or two of "
                    + keys
                    + ", with a comma between them. By default `user` if you see several, else"
                    + " `account`."),
            text("user", "Users, with commas between them; by default all whom you may see."),
            text("account", "Accounts, with commas between them. Their sub-accounts count too."),
            truth("exact_account", "Whether to leave sub-accounts out."),
            key(
                "account_level",
                Schema.range(1, UsageSelection.DEEPEST_LEVEL),
                "Counts each account as its ancestor at this depth of the tree."));
  }
}
