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

/** The settings that slurmctld runs with, which are not always those in slurm.conf. */
public record SlurmSettings(Map<String, List<String>> values) {
  private static final Pattern SETTING = Pattern.compile("(\\w+)(?:\\[\\d+])?\\s*= (.*)");
  private static final Pattern HOST = Pattern.compile("([^(]+)(?:\\((.+)\\))?");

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
    return new SlurmSettings(values);
  }

  public List<String> all(String key) {
    return values.getOrDefault(key, List.of());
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
