@import gg.jte.Content
@import jobstats.web.http.Frame
@import jobstats.web.page.Filters
@import jobstats.web.page.Show
@param Frame frame
@param Filters filters
@param boolean open = false
@param boolean found = false
@param Content order = null
<%-- found: whether any job matches. order: a page's own fields for sort and reverse. --%>
!{var query = filters.query(); var path = frame.path(); var ofAllJobs = path.equals("/nodes"); var active = filters.active();}
<div class="filtered">
  <label class="unfold button quiet"><input type="checkbox" checked="${open}">Filters@if(!active.isEmpty()) <b>${active.size()} on</b>@endif</label>
  @for(var filter : active)
    <a class="chip" href="${frame.base()}${path}${filter.without().text()}" title="Remove this filter">${filter.label()} <strong>${filter.value()}</strong></a>
  @endfor
</div>
<form class="filters${ofAllJobs ? " few" : ""}" method="get" action="${frame.base()}${path}" role="search" aria-label="Which jobs">
  @if(path.equals("/top"))
    !{var idle = query.get("idle_minutes");}
    <label>A GPU idle for
      <select name="idle_minutes">
        <option value="">Any job</option>
        @for(var minutes : Filters.IDLE_MINUTES)
          <option value="${minutes}" selected="${minutes.equals(idle)}">${Filters.minutes(minutes)}</option>
        @endfor
        @if(!idle.isEmpty() && !Filters.IDLE_MINUTES.contains(idle))<option value="${idle}" selected>${Filters.minutes(idle)}</option>@endif
      </select>
    </label>
  @else
    !{var from = query.get("from"); var to = query.get("to");}
    <label>From <input type="date" name="from" value="${from.isEmpty() ? filters.from().toString() : from}"></label>
    <label>To <input type="date" name="to" value="${to.isEmpty() ? filters.to().toString() : to}"></label>
  @endif
  @if(path.equals("/jobs"))
    !{var states = query.get("state");}
    <label>State
      <select name="state">
        <option value="">Any</option>
        @for(var state : Filters.STATES)
          <option value="${state.name()}" selected="${state.name().equalsIgnoreCase(states)}">${Show.state(state)}</option>
        @endfor
        @if(!states.isEmpty() && Filters.STATES.stream().noneMatch(state -> state.name().equalsIgnoreCase(states)))<option selected>${states}</option>@endif
      </select>
    </label>
    <label>Attempts
      <select name="attempts">
        <option value="">The last</option>
        <option value="all" selected="${!query.get("attempts").isEmpty()}">All</option>
      </select>
    </label>
    <label>Name has <input name="name" value="${query.get("name")}"></label>
  @endif
  @if(filters.clusters().size() > 1)
    <label>Cluster
      <select name="cluster">
        @for(String cluster : filters.clusters())
          <option selected="${cluster.equals(query.get("cluster"))}">${cluster}</option>
        @endfor
        @if(path.equals("/usage"))
          <option value="all" selected="${query.get("cluster").equalsIgnoreCase("all")}">All</option>
          @if(query.get("cluster").contains(","))<option selected>${query.get("cluster")}</option>@endif
        @endif
      </select>
    </label>
  @endif
  @if(!ofAllJobs)<label>Account <input name="account" value="${query.get("account")}" autocapitalize="none"></label>@endif
  @if(path.equals("/usage") || !ofAllJobs && !query.get("account").isEmpty())
    <label>Sub-accounts
      <select name="exact_account">
        <option value="">Included</option>
        <option value="1" selected="${filters.isOn("exact_account")}">Left out</option>
      </select>
    </label>
  @endif
  @if(path.equals("/usage"))
    <label>Roll accounts up to level <input type="number" min="1" name="account_level" value="${query.get("account_level")}"></label>
  @endif
  @if(!ofAllJobs)<label>Partition <input name="partition" value="${query.get("partition")}" autocapitalize="none"></label>@endif
  @if(frame.seesOthers() && !ofAllJobs)
    <label>User <input name="user" value="${query.get("user")}" placeholder="${path.equals("/top") || path.equals("/usage") || !query.get("account").isEmpty() ? "All" : "* for all"}" autocapitalize="none"></label>
  @endif
  @if(order != null)${order}@endif
  @for(String kept : Filters.KEPT)
    @if(!query.get(kept).isEmpty() && (order == null || !kept.matches("sort|reverse")))<input type="hidden" name="${kept}" value="${query.get(kept)}">@endif
  @endfor
  <button>Filter</button>
</form>
@if(!open)
  @for(String sentence : filters.unknown().sentences(found))<p class="card note WARNING" data-unknown>${sentence}</p>@endfor
@endif
