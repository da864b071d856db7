package jobstats.node.gpu;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.node.cgroup.LiveJob;
import jobstats.node.collect.KernelFile;

/** The files in which a prolog, such as Princeton's, writes each GPU's job and user. */
public record PrologFiles(Path directory) {
  private static final Pattern CONTENT = Pattern.compile("(\\d{1,10})(?:\\s+(\\d{1,10}))?");

  /**
   * A file that is named by a number has it from {@code CUDA_VISIBLE_DEVICES}, so that is a place
   * in slurmd's list. Princeton's prolog takes it for the driver's index, and adds a file with that
   * card's UUID, which is why a job's numbered files overrule its others.
   *
   * @param inSlurmsOrder empty where the device is not one of {@code gpus}
   */
  Map<Gpu, Holder> holders(
      List<Gpu> gpus, List<Optional<Gpu>> inSlurmsOrder, List<LiveJob> live, KernelFile file) {
    Map<Gpu, Holder> holders = new HashMap<>();
    Set<String> names = Set.copyOf(KernelFile.namesIn(directory.toFile()));
    Set<String> numbered = new HashSet<>();
    for (String name : names) {
      Optional<Holder> holder =
          name.matches("\\d{1,4}") ? read(name, live, file) : Optional.empty();
      if (holder.isPresent()) {
        numbered.add(holder.get().number());
        inSlurmsOrder.stream()
            .skip(Integer.parseInt(name))
            .findFirst()
            .flatMap(gpu -> gpu)
            .ifPresent(gpu -> holders.put(gpu, holder.get()));
      }
    }
    for (Gpu gpu : gpus) {
      gpu.prologNames().stream()
          .filter(names::contains)
          .flatMap(name -> read(name, live, file).stream())
          .filter(holder -> !numbered.contains(holder.number()))
          .findFirst()
          .ifPresent(holder -> holders.putIfAbsent(gpu, holder));
    }
    return holders;
  }

  private Optional<Holder> read(String name, List<LiveJob> live, KernelFile file) {
    Matcher words = CONTENT.matcher(file.load(directory.toFile(), name).text());
    if (!words.matches()) {
      return Optional.empty();
    }
    String number = words.group(1);
    return Optional.of(
        new Holder(
            number,
            Objects.requireNonNullElse(words.group(2), ""),
            live.stream().filter(job -> job.number().equals(number)).findFirst()));
  }
}
