package jobstats.cli.check;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.job.ClusterName;
import jobstats.core.job.HostList;
import jobstats.core.posix.Self;
import jobstats.core.slurm.Slurm;
import jobstats.core.slurm.SlurmSettings;

/** The running slurmctld, as seen from this host and user. */
public record Controller(SlurmSettings settings) {
  private static final Pattern USER = Pattern.compile("(.*)\\((\\d{1,10})\\)");

  public static Controller ask(Slurm slurm, Optional<String> cluster) {
    return new Controller(SlurmSettings.ask(slurm, cluster));
  }

  /** The cluster that {@code --cluster} names, else the local one. */
  public static String clusterOf(Options options, Site site) {
    return site.cluster(options).orElseGet(() -> site.slurm().localCluster());
  }

  public String cluster() {
    return ClusterName.checked(settings.one("ClusterName"));
  }

  public SlurmUser user() {
    String text = settings.one("SlurmUser");
    Matcher user = USER.matcher(text);
    if (!user.matches()) {
      throw new Failure("cannot read SlurmUser from " + Printable.quoted(text));
    }
    return new SlurmUser(user.group(1), Long.parseLong(user.group(2)));
  }

  public String userName() {
    return user().name();
  }

  long userId() {
    return user().id();
  }

  boolean trustsCaller() {
    return user().isAvailable();
  }

  public Path slurmConf() {
    return Path.of(settings.first("SLURM_CONF").orElse("/etc/slurm/slurm.conf"));
  }

  public List<Path> epilogs() {
    return settings.all("EpilogSlurmctld").stream().map(Path::of).toList();
  }

  /** Whether this host is the primary or a backup. */
  public boolean isThisHost() {
    return thisHost().isPresent();
  }

  public boolean isPrimary() {
    return settings.controllers().stream().limit(1).anyMatch(host -> isHere(host.name()));
  }

  boolean isInControl() {
    return settings.hostInControl().map(Controller::isHere).orElseGet(this::isPrimary);
  }

  public Optional<SlurmSettings.Host> thisHost() {
    return settings.controllers().stream().filter(host -> isHere(host.name())).findFirst();
  }

  public List<SlurmSettings.Host> otherHosts() {
    return settings.controllers().stream().filter(host -> !isHere(host.name())).toList();
  }

  private static boolean isHere(String name) {
    String host = HostList.shortName(name);
    return host.equalsIgnoreCase(Self.hostName()) || host.equals("localhost");
  }
}
