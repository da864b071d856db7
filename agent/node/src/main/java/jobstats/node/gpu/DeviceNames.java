package jobstats.node.gpu;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.file.TextFile;
import jobstats.node.slurm.DeviceList;

/**
 * Names the device behind the files of a line in gres.conf: {@code nvidia3}, {@code nvidia3/gi7}
 * for a MIG slice, or {@code dri/renderD129}.
 */
public record DeviceNames(Path proc) {
  public static final String NVIDIA = "nvidia";
  static final String DRM = "dri/";

  private static final int NVIDIA_MAJOR = 195;
  private static final Pattern CAPABILITY = Pattern.compile("nvidia-cap(\\d{1,6})");
  private static final Pattern DRM_FILE = Pattern.compile("(renderD|card)\\d{1,4}");
  private static final Pattern NUMBERED = Pattern.compile("\\D*(\\d{1,4})");
  private static final Pattern INSTANCE = Pattern.compile("gpu(\\d+)/gi(\\d+)/\\S*access (\\d+)");

  public static String ofCard(int minor) {
    return NVIDIA + minor;
  }

  public static String ofSlice(int minor, int instance) {
    return ofCard(minor) + "/gi" + instance;
  }

  /** One name for each device. Where the files say nothing, that is the first file's. */
  List<String> of(DeviceList list) {
    boolean sliced = list.files().stream().anyMatch(files -> !capabilities(files).isEmpty());
    Map<String, String> slices = sliced ? slicesByCapability() : Map.of();
    return list.files().stream()
        .map(
            files ->
                capabilities(files).stream()
                    .findFirst()
                    .map(number -> slices.getOrDefault(number, "nvidia-cap" + number))
                    .or(() -> files.stream().flatMap(file -> ofFile(file).stream()).findFirst())
                    .orElse(files.getFirst()))
        .toList();
  }

  private static List<String> capabilities(List<String> files) {
    return files.stream()
        .map(file -> CAPABILITY.matcher(new File(file).getName()))
        .filter(Matcher::matches)
        .map(name -> name.group(1))
        .toList();
  }

  /** The driver's own table, in which Slurm looked the numbers up. */
  private Map<String, String> slicesByCapability() {
    Path table = proc.resolve("driver/nvidia-caps/mig-minors");
    Map<String, String> slices = new HashMap<>();
    INSTANCE
        .matcher(Files.exists(table) ? TextFile.readUtf8(table, 4 << 20) : "")
        .results()
        .forEach(
            line ->
                slices.put(
                    line.group(3),
                    ofSlice(Integer.parseInt(line.group(1)), Integer.parseInt(line.group(2)))));
    return slices;
  }

  /** By its device number, behind any link; else by the number in its name, as Slurm takes it. */
  private static Optional<String> ofFile(String file) {
    String name = new File(file).getName();
    try {
      Path real = Path.of(file).toRealPath();
      long device = (Long) Files.getAttribute(real, "unix:rdev");
      if (device >> 8 == NVIDIA_MAJOR) {
        return Optional.of(ofCard((int) device & 0xff));
      }
      String target = real.toFile().getName();
      name = DRM_FILE.matcher(target).matches() ? target : name;
    } catch (IOException _) {
      // The name is all that is known.
    }
    Matcher numbered = NUMBERED.matcher(name);
    return DRM_FILE.matcher(name).matches()
        ? Optional.of(DRM + name)
        : numbered.matches()
            ? Optional.of(ofCard(Integer.parseInt(numbered.group(1))))
            : Optional.empty();
  }
}
