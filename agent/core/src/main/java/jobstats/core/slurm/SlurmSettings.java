package jobstats.core.slurm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.fault.Failure;

/** The settings that slurmctld runs with, which are not always those in slurm.conf. */
public record SlurmSettings(Map<String, List<String>> values) {
  private static final Pattern SETTING = Pattern.compile("(\\w+)(?:\\[\\d+])?\\s*= (.*)");
  private static final Pattern HOST = Pattern.compile("([^(]+)(?:\\((.+)\\))?");
  private static final Pattern ANSWERS = Pattern.compile("Slurmctld\\(\\w+\\) at (\\S+) is UP");

  /** The key for the lines after the settings. No setting has a space in its name. */
  private static final String UP = "is up";

  /** A controller's host. Its address is its name, unless slurm.conf gives another. */
  public record Host(String name, String address) {}

  public static SlurmSettings ask(Slurm slurm, Optional<String> cluster) {
    List<String> arguments = new ArrayList<>(List.of("show", "config"));
    cluster.ifPresent(name -> arguments.addFirst("--clusters=" + name));
    return parse(slurm.command("scontrol", arguments).run());
  }

  /** Newer releases number the keys that may be repeated, as in {@code EpilogSlurmctld[0]}. */
  public static SlurmSettings parse(String text) {
    Map<String, List<String>> values = new HashMap<>();
    text.lines()
        .map(SETTING::matcher)
        .filter(line -> line.matches() && !line.group(2).strip().equals("(null)"))
        .forEach(
            line ->
                values
                    .computeIfAbsent(line.group(1), _ -> new ArrayList<>())
                    .add(line.group(2).strip()));
    values.put(UP, ANSWERS.matcher(text).results().map(line -> line.group(1)).toList());
    return new SlurmSettings(values);
  }

  public List<String> all(String key) {
    return values.getOrDefault(key, List.of());
  }

  public Optional<String> first(String key) {
    return all(key).stream().findFirst();
  }

  /** The value of a setting that every Slurm has. */
  public String one(String key) {
    return first(key).orElseThrow(() -> new Failure("scontrol show config names no " + key));
  }

  /** slurmctld's release, which may be newer than this host's commands. */
  public SlurmVersion version() {
    return SlurmVersion.parse(one("SLURM_VERSION"));
  }

  /** When slurmctld started, in seconds since 1970; 0 if unknown. */
  public long bootTime() {
    return first("BOOT_TIME")
        .filter(text -> text.matches("\\d{1,18}"))
        .map(Long::valueOf)
        .orElse(0L);
  }

  /** The name of the first controller that answers, which is the one that runs the cluster. */
  public Optional<String> hostInControl() {
    return first(UP);
  }

  /** The items of a setting that is a list with commas. */
  public List<String> items(String key) {
    return all(key).stream().flatMap(value -> Arrays.stream(value.split(",", -1))).toList();
  }

  /** The primary, and then the backups. */
  public List<Host> controllers() {
    return all("SlurmctldHost").stream()
        .map(HOST::matcher)
        .filter(Matcher::matches)
        .map(
            host ->
                new Host(host.group(1), Objects.requireNonNullElse(host.group(2), host.group(1))))
        .toList();
  }

  /** Whether {@code PrivateData} keeps users from seeing each other's jobs. */
  public boolean hidesJobs() {
    return items("PrivateData").stream().anyMatch("jobs"::equalsIgnoreCase);
  }
}
