package jobstats.lab.web;

import static jobstats.lab.web.WebLab.EXPLORER;
import static jobstats.lab.web.WebLab.LAB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UploadsIT {
  /** A user whose quota no other test touches. */
  private static final String USER = "nobody";

  private final Visitor browser = EXPLORER.browserOf(USER);

  @Test
  void whatIsRefusedLeavesNothingBehind(@TempDir Path directory) throws IOException {
    Files.write(directory.resolve("energyscopium_eprofile_7.txt"), WebLab.profile("7", 0));
    LAB.run(
            "sh",
            "-ec",
            "cd "
                + directory
                + "; tar czPf up.tgz --transform 's,^,../,' *.txt; ln -s none link; tar czf"
                + " link.tgz link *.txt")
        .checked();
    List<String> before = files();
    for (String archive : List.of("up.tgz", "link.tgz")) {
      assertThat(browser.upload(archive, Files.readAllBytes(directory.resolve(archive))).status())
          .isEqualTo(400);
    }
    assertThat(
            browser
                .upload("words.txt", "no bundle".repeat(20_000).getBytes(StandardCharsets.UTF_8))
                .status())
        .isEqualTo(400);
    assertThat(browser.upload("large.json", WebLab.profile("7", 1 << 20)).text())
        .contains("limit of 1 MB");
    assertThat(browser.upload("larger.json", WebLab.profile("7", 3 << 20)).text())
        .contains("limit of 1 MB");
    await().untilAsserted(() -> assertThat(files()).isEqualTo(before));
  }

  @Test
  void theQuotaHoldsUntilSomethingIsDeletedAndTextStaysText() {
    byte[] large = WebLab.profile("<i>7", 900_000);
    List<String> ids =
        Stream.of("<i>one", "two")
            .map(name -> browser.upload(name, large).header("Location").replaceFirst(".*=", ""))
            .toList();
    assertThat(browser.upload("three", large).text()).contains("quota of 2 MB");
    assertThat(browser.get("/bundles/view?id=" + String.join("&id=", ids)).text())
        .contains("2 bundles", "&lt;i&gt;one", "&lt;i&gt;7")
        .doesNotContain("<i>one</", "><i>");
    ids.forEach(
        id ->
            assertThat(browser.submit("/bundles/" + id + "/delete", browser.formToken()).status())
                .isEqualTo(303));
    assertThat(files()).noneMatch(file -> ids.stream().anyMatch(file::contains));
    assertThat(browser.upload("three", WebLab.profile("7", 300_000)).status()).isEqualTo(303);
  }

  private static List<String> files() {
    return LAB.run("find", EXPLORER.state().toString(), "-type", "f")
        .checked()
        .lines()
        .sorted()
        .toList();
  }
}
