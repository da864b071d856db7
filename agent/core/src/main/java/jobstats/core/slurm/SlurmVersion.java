package jobstats.core.slurm;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;

/** A release of Slurm, such as 22.05. */
public record SlurmVersion(int year, int month) {
  private static final Pattern FORM = Pattern.compile("\\b(\\d{2})\\.(\\d{2})\\b");

  public static SlurmVersion parse(String text) {
    Matcher matcher = FORM.matcher(text);
    if (!matcher.find()) {
      throw new Failure("cannot read Slurm's version from " + Printable.quoted(text));
    }
    return new SlurmVersion(Integer.parseInt(matcher.group(1)), Integer.parseInt(matcher.group(2)));
  }

  /** Before 23.02, sacctmgr lower-cases a comment, which destroys base64. */
  public boolean sacctmgrKeepsCase() {
    return year >= 23;
  }

  /** Before 23.11, a reconfigure loads no plugin anew, and so turns no first EpilogSlurmctld on. */
  public boolean restartsOnReconfigure() {
    return year > 23 || (year == 23 && month >= 11);
  }

  boolean namesFailedNode() {
    return year >= 23;
  }

  boolean printsWholeExitCodes() {
    return year > 25 || (year == 25 && month >= 11);
  }

  /** From 24.05, slurmd takes {@code CgroupPlugin=disabled}. */
  public boolean runsWithoutCgroups() {
    return year >= 24;
  }

  public boolean hasSluids() {
    return year >= 26;
  }

  @Override
  public String toString() {
    return year + (month < 10 ? ".0" : ".") + month;
  }
}
