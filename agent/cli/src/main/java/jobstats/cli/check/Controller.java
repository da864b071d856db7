package jobstats.cli.check;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.job.ClusterName;
import jobstats.core.job.HostList;
import jobstats.core.slurm.Slurm;
import jobstats.core.slurm.SlurmSettings;
import jobstats.epilog.posix.Self;

/** The running slurmctld, as seen from this host and user. */
public record Controller(SlurmSettings settings) {
  private static final Pattern USER = Pattern.compile("(.*)\\((\\d{1,10})\\)");

  public static Controller ask(Slurm slurm, Optional<String> cluster) {
    return new Controller(SlurmSettings.ask(slurm, cluster));
  }

  /** The cluster that {@code --cluster} names, else the local one. */
  public static String clusterOf(Options options, Site site) {
    return site.cluster(options).orElseGet(() -> ask(site.slurm(), Optional.empty()).cluster());
  }

  public String cluster() {
    return ClusterName.checked(one("ClusterName"));
  }

  public String userName() {
    return user().group(1);
  }

  long userId() {
    return Long.parseLong(user().group(2));
  }

  boolean trustsCaller() {
    return Self.uid() == 0 || Self.uid() == userId();
  }

  public boolean isThisHost() {
    String here = Self.hostName();
    return settings.controllers().stream()
        .map(host -> HostList.shortName(host.name()))
        .anyMatch(host -> host.equalsIgnoreCase(here) || host.equals("localhost"));
  }

  private Matcher user() {
    Matcher user = USER.matcher(one("SlurmUser"));
    if (!user.matches()) {
      throw new Failure("cannot read SlurmUser from " + Printable.quoted(one("SlurmUser")));
    }
    return user;
  }

  private String one(String key) {
    return settings.all(key).stream()
        .findFirst()
        .orElseThrow(() -> new Failure("scontrol show config names no " + key));
  }
}
