@import jobstats.web.http.Frame
@import jobstats.web.http.ProblemPage
@param Frame frame
@param ProblemPage page
!{var problem = page.problem();}
@template.layout(frame = frame, title = problem.title(), refresh = page.refreshSeconds(frame), body = @`
  <section class="card alone">
    <h1>${problem.title()}</h1>
    <p data-problem>${problem.sentence()}</p>
    @if(problem.status() == 401 && page.siteLogin().isPresent())
      <p><a href="${page.siteLogin().get().toString()}/jobs">Sign in with your site's login</a>. If that leads back here, tell your administrators.</p>
    @elseif(problem.status() == 401)
      <p>Run this on the cluster, and open the link that it prints:</p>
      <pre>jobstats web</pre>
    @else
      @if(page.refreshSeconds(frame) > 0)
        <p class="none">This page tries again by itself.</p>
      @endif
      @if(page.back().leadsAwayFrom(frame.path()))
        <p><a href="${frame.base()}${page.back().target()}">${page.back().label()}</a></p>
      @endif
    @endif
  </section>
`)
