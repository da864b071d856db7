package jobstats.core.job;

import java.util.Locale;
import java.util.regex.Pattern;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;

/** The names that may stand in a table name, a command or a file name. */
public final class ClusterName {
  private static final Pattern FORM = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}");

  private ClusterName() {}

  /** The name as Slurm's database has it, which is in lower case. */
  public static String checked(String name) {
    if (!FORM.matcher(name).matches()) {
      throw new Failure(
          Printable.quoted(name) + " is not a cluster name: use letters, digits, _ . and -.");
    }
    return name.toLowerCase(Locale.ROOT);
  }
}
