package jobstats.web.api;

import static jobstats.web.api.Property.integer;
import static jobstats.web.api.Property.key;
import static jobstats.web.api.Property.text;
import static jobstats.web.api.Property.time;
import static jobstats.web.api.Property.truth;

import java.util.stream.Stream;
import jobstats.core.json.Json;

/** The arguments and keys that several operations have. */
final class CommonKeys {
  private static final Schema DATE = Schema.TEXT.with("format", Json.of("date"));

  static final Property ID =
      text(
          "id",
          "The job's id, such as `4711`, `4711_3` or `4711+1`. An array's bare id is the task with"
              + " that raw id.");
  static final Property CLUSTER =
      text("cluster", "Slurm's name for the cluster; by default the server's first.");
  static final Property ATTEMPT = time("start", "For an earlier attempt: its start");
  static final Property FROM =
      key(
          "from",
          DATE,
          "The first day, in the server's time zone; by default 29 days before `to`.");
  static final Property TO = key("to", DATE, "The last day, which is included; by default today.");
  static final Property USERS =
      text("user", "Users, with commas between them; by default you. `*` is all whom you may see.");
  static final Property ACCOUNTS =
      text(
          "account",
          "Accounts, with commas between them. Sub-accounts count only where `exact_account` says"
              + " so.");
  static final Property PARTITIONS = text("partition", "Partitions, with commas between them.");
  static final Property STATES =
      text("state", "States such as `FAILED` or `OOM`, with commas between them. Not `PENDING`.");
  static final Property NAME = text("name", "A part of the job's name.");

  static final Property MEASURING =
      truth(
          "measuring",
          "While true, ask again: the answer lacks what is being worked out, or has an earlier"
              + " result.");
  static final Property AGE =
      integer("age_seconds", "How long ago the work on this result began.").optional();
  static final Property CAVEAT =
      text("caveat", "A sentence on why figures are missing or doubtful.").optional();

  static final Schema WAIT_RANGE =
      Schema.object(
              integer("jobs", "The like jobs that started in the last 30 days.").optional(),
              integer("p10_seconds", "The wait that 10% of them did not exceed.").optional(),
              integer("p90_seconds", "The wait that 90% of them did not exceed.").optional())
          .described("Empty if too few like jobs are known.")
          .named("WaitRange");

  private CommonKeys() {}

  /** An answer that has these keys only once they are worked out. */
  static Schema slow(Property... keys) {
    return Schema.object(Stream.of(keys).map(Property::optional)).and(AGE, MEASURING);
  }
}
