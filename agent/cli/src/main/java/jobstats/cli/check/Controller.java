package jobstats.cli.check;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
import jobstats.epilog.posix.Self;

/** The settings that slurmctld runs with, which are not always those in slurm.conf. */
public record Controller(Map<String, List<String>> settings) {
  private static final Pattern SETTING = Pattern.compile("(\\w+)(?:\\[\\d+])?\\s*= (.*)");
  private static final Pattern USER = Pattern.compile("(.*)\\((\\d{1,10})\\)");

  public static Controller ask(Slurm slurm, Optional<String> cluster) {
    List<String> arguments = new ArrayList<>(List.of("show", "config"));
    cluster.ifPresent(name -> arguments.addFirst("--clusters=" + name));
    return parse(slurm.command("scontrol", arguments).run());
  }

  /** The cluster that {@code --cluster} names, else the local one. */
  public static String clusterOf(Options options, Site site) {
    return site.cluster(options).orElseGet(() -> ask(site.slurm(), Optional.empty()).cluster());
  }

  /** Newer releases number the keys that may be repeated, as in {@code EpilogSlurmctld[0]}. */
  static Controller parse(String text) {
    Map<String, List<String>> settings = new HashMap<>();
    text.lines()
        .map(SETTING::matcher)
        .filter(line -> line.matches() && !line.group(2).strip().equals("(null)"))
        .forEach(
            line ->
                settings
                    .computeIfAbsent(line.group(1), _ -> new ArrayList<>())
                    .add(line.group(2).strip()));
    return new Controller(settings);
  }

  public List<String> all(String key) {
    return settings.getOrDefault(key, List.of());
  }

  /** The items of a setting that is a list with commas. */
  List<String> items(String key) {
    return all(key).stream().flatMap(value -> Arrays.stream(value.split(",", -1))).toList();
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
    return all("SlurmctldHost").stream()
        .map(host -> HostList.shortName(host.replaceFirst("\\(.*", "")))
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
    return all(key).stream()
        .findFirst()
        .orElseThrow(() -> new Failure("scontrol show config names no " + key));
  }
}
