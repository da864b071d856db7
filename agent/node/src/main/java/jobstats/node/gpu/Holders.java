package jobstats.node.gpu;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.node.cgroup.LiveJob;
import jobstats.node.collect.KernelFile;

/**
 * Tells which jobs hold each GPU: by the prolog's files, else by Slurm's word. A job's own
 * processes and environment are never asked.
 *
 * @param byPci whether Slurm counts GPUs in the order of their PCI addresses, or else of their
 *     files
 */
public record Holders(
    Supplier<List<LiveJob>> jobs, Path prologDirectory, GrantBook grants, boolean byPci) {
  private static final Pattern PROLOG = Pattern.compile("(\\d{1,10})(?:\\s+(\\d{1,10}))?");

  Map<Gpu, List<Holder>> of(List<Gpu> gpus, KernelFile file, long nowMillis) {
    List<LiveJob> live = jobs.get();
    List<Gpu> inOrder =
        gpus.stream()
            .filter(Gpu::isAllocatable)
            .sorted(Comparator.comparingInt(byPci ? Gpu::ordinal : Gpu::minor))
            .toList();
    Map<Gpu, Holder> filed = new HashMap<>();
    if (Files.isDirectory(prologDirectory)) {
      inOrder.forEach(gpu -> filed(gpu, live, file).ifPresent(holder -> filed.put(gpu, holder)));
    }
    List<LiveJob> named =
        filed.values().stream().flatMap(holder -> holder.live().stream()).toList();
    Map<LiveJob, Grant> granted =
        grants.of(live, job -> named.size() < inOrder.size() && !named.contains(job), nowMillis);
    Map<Gpu, List<Holder>> holders = new HashMap<>();
    granted.forEach(
        (job, grant) ->
            grant.indexes().stream()
                .filter(index -> index < inOrder.size() && !named.contains(job))
                .forEach(
                    index ->
                        holders
                            .computeIfAbsent(inOrder.get(index), _ -> new ArrayList<>())
                            .add(new Holder(grant.number(), grant.uid(), Optional.of(job)))));
    // A file that a failed epilog has left gives way.
    filed.forEach(
        (gpu, holder) -> {
          if (holder.live().isPresent() || !holders.containsKey(gpu)) {
            holders.put(gpu, List.of(holder));
          }
        });
    return holders;
  }

  private Optional<Holder> filed(Gpu gpu, List<LiveJob> live, KernelFile file) {
    for (String name : gpu.prologNames()) {
      Matcher words = PROLOG.matcher(file.load(prologDirectory.toFile(), name).text());
      if (words.matches()) {
        String number = words.group(1);
        return Optional.of(
            new Holder(
                number,
                Objects.requireNonNullElse(words.group(2), ""),
                live.stream().filter(job -> job.number().equals(number)).findFirst()));
      }
    }
    return Optional.empty();
  }
}
