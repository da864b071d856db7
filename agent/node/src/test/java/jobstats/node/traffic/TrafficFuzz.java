package jobstats.node.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jobstats.node.collect.KernelLines;

/** Whatever the files of NFS, Lustre and GPFS hold, no counter falls, and none rises by itself. */
public final class TrafficFuzz {
  private static final Path ROOT = Path.of(System.getProperty("java.io.tmpdir"), "proc");

  private TrafficFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {

    KernelLines lines = new KernelLines();
    File proc = ROOT.toFile();
    for (String name :
        List.of("1/mountstats", "1/mountinfo", "fs/lustre/llite/a/stats", "gpfs/a")) {
      Files.createDirectories(ROOT.resolve(name).getParent());
      Files.write(ROOT.resolve(name), input);
    }
    for (TrafficSource source :
        List.of(
            new NfsMounts(proc, lines),
            new LustreMounts(proc, proc, lines),
            new GpfsMounts(new File(proc, "gpfs"), lines))) {
      ChannelCounter counter = new ChannelCounter(source);
      assertThat(counter.advance(0, 60).orElse(Counts.ZERO).follows(Counts.ZERO)).isTrue();
      assertThat(counter.advance(1000, 1).orElse(Counts.ZERO)).isEqualTo(Counts.ZERO);
    }
  }
}
