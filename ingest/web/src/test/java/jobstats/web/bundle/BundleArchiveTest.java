package jobstats.web.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import jobstats.core.fault.Failure;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.Test;

class BundleArchiveTest {
  private static final String ESTAT =
      """
      {"duration(sec)": 100, "from_appli": {"jobid": "<b>"},
       "arch": {"data": {"joule(J)": {"etotal(J)": 500}, "energy_est": {"etotal(J)": 3500}},
                "arch": {"n1": {"arch": {"0": {"data": {"tdp(W)": 20, "joule(J)": {"etotal(J)": 500, "ecpu(J)": 400}}}}}}}}
      """;
  private static final String EPROFILE =
      """
      {"data": {"data": {"eprofile_period(ms)": 500, "etotal(W)": [4.5, 5],
                         "tags": {"solve": {"start(sec)": 3, "stop(sec)": 9, "joule(J)": 30}}}}}
      """;

  private static byte[] archive(Map<String, String> files) {
    Map<String, byte[]> bytes = new TreeMap<>();
    files.forEach((name, text) -> bytes.put(name, text.getBytes(UTF_8)));
    return BundleArchive.write(bytes, Instant.EPOCH);
  }

  private static byte[] archive(TarArchiveEntry entry) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new GZIPOutputStream(bytes))) {
      tar.putArchiveEntry(entry);
      tar.write(new byte[(int) entry.getSize()]);
      tar.closeArchiveEntry();
    }
    return bytes.toByteArray();
  }

  @Test
  void readsBothFilesAndPassesOverTheRest() {
    Bundle bundle =
        BundleArchive.read(
            archive(
                Map.of(
                    "7/energyscopium_estat_7.txt",
                    ESTAT,
                    "7/energyscopium_eprofile_7.txt",
                    EPROFILE,
                    "7/._energyscopium_estat_7.txt",
                    "x",
                    "7/r.html",
                    "<script>")));
    assertThat(bundle.jobId()).isEqualTo("<b>");
    assertThat(bundle.joules()).hasValue(500);
    assertThat(bundle.efficiency()).hasValue(new Rating(0.2, EfficiencyLabel.F));
    assertThat(bundle.gaps()).anyMatch(gap -> gap.contains("does not say whether"));
    assertThat(bundle.watts()).isEqualTo(Map.of("Total", List.of(4.5, 5.0)));
    assertThat(bundle.phases())
        .containsExactly(new Bundle.Phase("solve", 3, 9, OptionalDouble.of(30)));
  }

  @Test
  void readsOneFileByItselfAndLeavesAnEfficiencyWithoutTdpUnknown() {
    assertThat(
            BundleArchive.read(("\ufeff" + ESTAT.replace("\"tdp(W)\": 20,", "")).getBytes(UTF_8))
                .efficiency())
        .isEmpty();
    assertThat(BundleArchive.read(EPROFILE.getBytes(UTF_8)).periodSeconds()).isEqualTo(0.5);
  }

  @Test
  void refusesPathsThatLeaveAndLinks() throws IOException {
    for (String name : List.of("../x", "7/../../x", "/etc/x", "7\\..\\x")) {
      byte[] upload = archive(new TarArchiveEntry(name, true));
      assertThatThrownBy(() -> BundleArchive.read(upload)).hasMessageContaining("points outside");
    }
    for (byte kind :
        new byte[] {TarConstants.LF_SYMLINK, TarConstants.LF_LINK, TarConstants.LF_FIFO}) {
      byte[] upload = archive(new TarArchiveEntry("7/x", kind));
      assertThatThrownBy(() -> BundleArchive.read(upload))
          .hasMessageContaining("link or a special file");
    }
  }

  @Test
  void refusesWhatIsPastALimit() throws IOException {
    TarArchiveEntry large = new TarArchiveEntry("7/zeros");
    large.setSize(BundleArchive.MAX_INFLATED + 1L);
    byte[] bomb = archive(large);
    assertThatThrownBy(() -> BundleArchive.read(bomb)).hasMessageContaining("unpacks to more");
    byte[] many =
        archive(
            IntStream.rangeClosed(0, BundleArchive.MAX_ENTRIES)
                .boxed()
                .collect(Collectors.toMap(n -> "f" + n, _ -> "")));
    assertThatThrownBy(() -> BundleArchive.read(many)).hasMessageContaining("entries");
    byte[] longName = archive(Map.of("n".repeat(100_000), ""));
    assertThatThrownBy(() -> BundleArchive.read(longName)).hasMessageContaining("header of more");
  }

  @Property(seed = "8")
  void aDamagedBundleOpensOrGetsAMessage(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] whole = archive(Map.of("7/estat.txt", ESTAT));
    byte[] damaged = Arrays.copyOf(whole, 1 + random.nextInt(whole.length));
    damaged[random.nextInt(damaged.length)] ^= (byte) random.nextInt();
    try {
      assertThat(BundleArchive.read(damaged).seconds()).isNotNegative();
    } catch (Failure e) {
      assertThat(e.getMessage()).containsAnyOf("bundle", "file");
    }
  }
}
