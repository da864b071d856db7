package jobstats.core.slurm;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;

/** This host's copy of slurm.conf, which can be read also while slurmctld is away. */
public final class SlurmConfFile {
  private static final int MOST_BYTES = 16 << 20;
  private static final int MOST_NESTING = 8;
  private static final Pattern INCLUDE = Pattern.compile("(?i)\\s*include\\s+(\\S+)\\s*");
  private static final Pattern SETTING = Pattern.compile("\\b(\\w++)\\s*=\\s*\"?([^\\s\"]*)");

  /** The keys that matter here, each under the name that scontrol prints it by. */
  private static final Map<String, String> KEYS =
      Map.of(
          "privatedata", "PrivateData",
          "clustername", "ClusterName",
          "slurmctldhost", "SlurmctldHost",
          "controlmachine", "SlurmctldHost",
          "controladdr", "SlurmctldHost",
          "backupcontroller", "SlurmctldHost",
          "backupaddr", "SlurmctldHost");

  private SlurmConfFile() {}

  /** The first that exists. A configless node has the last once slurmd has started. */
  public static Optional<Path> find(Optional<Path> configured) {
    return configured
        .or(() -> Optional.ofNullable(System.getenv("SLURM_CONF")).map(Path::of))
        .map(Stream::of)
        .orElseGet(
            () ->
                Stream.of("/etc/slurm", "/usr/local/etc", "/run/slurm/conf")
                    .map(directory -> Path.of(directory, "slurm.conf")))
        .filter(Files::isReadable)
        .findFirst();
  }

  /**
   * Only {@code PrivateData}, the cluster and its controllers, from the file and those that it
   * includes.
   */
  public static SlurmSettings read(Path file) {
    Map<String, List<String>> values = new HashMap<>();
    read(file, 0, values);
    return new SlurmSettings(values);
  }

  private static void read(Path file, int depth, Map<String, List<String>> values) {
    if (depth > MOST_NESTING) {
      throw new Failure(file + " is included more than " + MOST_NESTING + " levels deep");
    }
    String text = TextFile.read(file, MOST_BYTES).replaceAll("#.*", "").replace("\\\n", "");
    for (String line : text.split("\n", -1)) {
      Matcher include = INCLUDE.matcher(line);
      if (include.matches()) {
        String cluster = String.join("", values.getOrDefault("ClusterName", List.of()));
        read(file.resolveSibling(include.group(1).replace("%c", cluster)), depth + 1, values);
      }
      for (Matcher setting = SETTING.matcher(line); setting.find(); ) {
        String key = KEYS.get(setting.group(1).toLowerCase(Locale.ROOT));
        if (key != null) {
          // Slurm looks for "job" anywhere in PrivateData, and takes "all" for every flag.
          String value =
              key.equals("PrivateData") && setting.group(2).matches("(?i).*(job|all).*")
                  ? "jobs"
                  : setting.group(2);
          values.computeIfAbsent(key, _ -> new ArrayList<>()).add(value);
        }
      }
    }
  }
}
