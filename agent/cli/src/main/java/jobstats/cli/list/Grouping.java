package jobstats.cli.list;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import jobstats.cli.command.WrongUse;
import jobstats.core.fault.Printable;
import jobstats.core.job.JobDetails;

/** What {@code --by} can add jobs up by. */
enum Grouping {
  USER,
  ACCOUNT,
  PARTITION;

  static Grouping named(String name) {
    return Arrays.stream(values())
        .filter(grouping -> grouping.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new WrongUse(
                    "--by cannot be "
                        + Printable.quoted(name)
                        + ". Choose user, account or partition."));
  }

  String of(JobDetails job) {
    return switch (this) {
      case USER -> job.user();
      case ACCOUNT -> job.account();
      case PARTITION -> job.partition();
    };
  }

  List<Column<Totals>> columns() {
    String key = name().toLowerCase(Locale.ROOT);
    return Totals.columns(key, name().charAt(0) + key.substring(1));
  }
}
