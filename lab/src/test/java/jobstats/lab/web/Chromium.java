package jobstats.lab.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.ColorScheme;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;
import jobstats.core.process.Command;
import jobstats.lab.cluster.Checkout;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The host's Chromium, for a class that registers it as an extension. It starts with the first
 * page. After each test it closes the pages, and fails if a script threw. It leaves pictures of
 * pages in lab/target/screenshots.
 */
final class Chromium implements AfterEachCallback, AfterAllCallback {
  private static final String AXE = TextFile.resource(Chromium.class, "/axe.min.js");

  private final List<String> complaints = new CopyOnWriteArrayList<>();
  private Playwright playwright;
  private Browser browser;

  private void start() {
    playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    browser =
        playwright
            .chromium()
            .launch(
                new BrowserType.LaunchOptions()
                    .setExecutablePath(
                        Command.find("chromium")
                            .orElseThrow(() -> new Failure("chromium is not installed")))
                    .setArgs(
                        List.of(
                            "--disable-gpu",
                            "--disable-quic",
                            "--disable-background-networking",
                            "--disable-component-update",
                            "--disable-sync")));
    PlaywrightAssertions.setDefaultAssertionTimeout(45_000);
  }

  Page open(String url) {
    Page page = page();
    page.navigate(url);
    return page;
  }

  /** Has the test fail at its end. */
  void complain(String complaint) {
    complaints.add(complaint);
  }

  Page page() {
    if (browser == null) {
      start();
    }
    Page page =
        browser.newPage(
            new Browser.NewPageOptions()
                .setViewportSize(1280, 800)
                .setPermissions(List.of("clipboard-read", "clipboard-write")));
    page.onPageError(complaints::add);
    return page;
  }

  /**
   * On a phone, in the dark, and on a desk, where it stays. Nothing may scroll sideways, or break a
   * rule of accessibility.
   */
  static void photograph(Page page, String name) {
    for (String view : List.of("phone", "dark", "desk")) {
      page.setViewportSize(view.equals("phone") ? 375 : 1280, 800);
      page.emulateMedia(
          new Page.EmulateMediaOptions()
              .setColorScheme(view.equals("dark") ? ColorScheme.DARK : ColorScheme.LIGHT));
      page.screenshot(
          new Page.ScreenshotOptions()
              .setFullPage(true)
              .setPath(
                  Checkout.root().resolve("lab/target/screenshots/" + name + "-" + view + ".png")));
      assertThat(
              page.evaluate(
                  "[document.documentElement, ...document.querySelectorAll('.scroll,"
                      + " pre')].every(box => box.scrollWidth <= box.clientWidth + 1)"))
          .as(name + " fits a " + view)
          .isEqualTo(true);
      assertThat(barriers(page)).as("what axe-core finds in " + name + " on a " + view).isEmpty();
    }
  }

  private static List<?> barriers(Page page) {
    page.evaluate(AXE);
    return (List<?>)
        page.evaluate(
            """
            axe.run({resultTypes: ['violations'], preload: false}).then(found => found.violations.flatMap(rule =>
              rule.nodes.slice(0, 3).map(node => `${rule.id} at ${node.target}: ${node.failureSummary}`)))
            """);
  }

  @Override
  public void afterEach(ExtensionContext test) {
    if (browser != null) {
      List.copyOf(browser.contexts()).forEach(BrowserContext::close);
    }
    List<String> found = List.copyOf(complaints);
    complaints.clear();
    assertThat(found).as("the scripts' faults").isEmpty();
  }

  @Override
  public void afterAll(ExtensionContext tests) {
    if (playwright != null) {
      playwright.close();
    }
  }
}
