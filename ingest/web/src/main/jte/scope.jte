@import jobstats.web.http.Frame
@import jobstats.web.page.Filters
@param Frame frame
@param Filters filters
!{var query = filters.query();}
@if(filters.clusters().size() > 1)
  <label>Cluster
    <select name="cluster">
      @for(String cluster : filters.clusters())
        <option selected="${cluster.equals(query.get("cluster"))}">${cluster}</option>
      @endfor
    </select>
  </label>
@endif
<label>Account <input name="account" value="${query.get("account")}"></label>
<label>Partition <input name="partition" value="${query.get("partition")}"></label>
@if(frame.seesOthers())
  <label>User <input name="user" value="${query.get("user")}" placeholder="* for all"></label>
@endif
