@import jobstats.web.http.Frame
@import jobstats.web.page.Filters
@import jobstats.web.page.Show
@import jobstats.web.page.TopPage
@param Frame frame
@param Filters filters
@param boolean open = false
!{var query = filters.query(); var ofAllJobs = frame.path().equals("/nodes");}
<label class="unfold button quiet"><input type="checkbox" checked="${open}">Filters</label>
<form class="filters${ofAllJobs ? " few" : ""}" method="get" action="${frame.base()}${frame.path()}" role="search">
  @if(frame.path().equals("/top"))
    <label>A GPU idle for
      <select name="idle_minutes">
        <option value="">Any job</option>
        @for(var time : TopPage.IDLE_TIMES)
          <option value="${time.getKey()}" selected="${time.getKey().equals(query.get("idle_minutes"))}">${time.getValue()}</option>
        @endfor
      </select>
    </label>
  @else
    !{var from = filters.query().get("from"); var to = filters.query().get("to");}
    <label>From <input type="date" name="from" value="${from.isEmpty() ? filters.from().toString() : from}"></label>
    <label>To <input type="date" name="to" value="${to.isEmpty() ? filters.to().toString() : to}"></label>
  @endif
  @if(frame.path().equals("/jobs"))
    <label>State
      <select name="state">
        <option value="">Any</option>
        @for(var state : Filters.STATES)
          <option value="${state.name()}" selected="${state.name().equalsIgnoreCase(query.get("state"))}">${Show.state(state)}</option>
        @endfor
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
        @if(frame.path().equals("/usage"))
          <option value="all" selected="${query.get("cluster").equalsIgnoreCase("all")}">All</option>
          @if(query.get("cluster").contains(","))<option selected>${query.get("cluster")}</option>@endif
        @endif
      </select>
    </label>
  @endif
  @if(!ofAllJobs)<label>Account <input name="account" value="${query.get("account")}"></label>@endif
  @if(frame.path().equals("/usage"))
    <label>Sub-accounts
      <select name="exact_account">
        <option value="">Included</option>
        <option value="1" selected="${query.get("exact_account").matches("(?i)1|true")}">Left out</option>
      </select>
    </label>
    <label>Roll accounts up to level <input type="number" min="1" name="account_level" value="${query.get("account_level")}"></label>
  @endif
  @if(!ofAllJobs)<label>Partition <input name="partition" value="${query.get("partition")}"></label>@endif
  @if(frame.seesOthers() && !ofAllJobs)
    <label>User <input name="user" value="${query.get("user")}" placeholder="* for all"></label>
  @endif
  @if(!query.get("by").isEmpty())<input type="hidden" name="by" value="${query.get("by")}">@endif
  <button>Filter</button>
</form>
