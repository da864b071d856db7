# Wraps the files that scripts/lib/packages.sh has laid out. Nothing is stripped or repacked.
%global __os_install_post %{nil}
%global debug_package %{nil}
%global _build_id_links none
%global _binary_payload w3.gzdio

Name: %{package_name}
Version: %{tree_version}
Release: %{tree_release}
Summary: Tells each Slurm user what their job used
License: Unspecified
# The tree's own libjvm and libjava must not be offered to other packages.
AutoReqProv: no
Requires: glibc >= %{glibc_floor}
Requires: libz.so.1()(64bit)
Conflicts: %{rival_name}
# These names are the same on RHEL and SUSE, where those of the packages behind the paths and libraries differ.
Requires(post): coreutils, sed
Requires(preun): coreutils
%if "%{name}" == "jobstats"
Requires(post): /usr/sbin/groupadd, /usr/sbin/useradd
# For DuckDB, which holds the usage index.
Requires: libgcc_s.so.1()(64bit), libstdc++.so.6(GLIBCXX_3.4.22)(64bit)
Suggests: fontconfig
%endif

%description
Summarises each job's use of CPU, memory and GPUs from Prometheus,
stores the summary with the job, and reports on it.

%install
mkdir -p '%{buildroot}'
cp -al '%{layout}/.' '%{buildroot}'
# By this file, the other package's preun script sees that it is being swapped for this one.
mkdir -p '%{buildroot}/usr/share/jobstats'
touch '%{buildroot}/usr/share/jobstats/%{name}.installed'

%post
/opt/jobstats/share/set-up-host

%preun
successor=
[ ! -e /usr/share/jobstats/%{rival_name}.installed ] || successor=%{rival_name}
[ "$1" != 0 ] || /opt/jobstats/share/stop-services $successor

%postun
[ ! -d /run/systemd/system ] || systemctl daemon-reload || true

%files
%defattr(-,root,root)
/opt/jobstats
/usr/bin/*
/usr/lib/systemd/system/*
/usr/share/bash-completion/completions/*
/usr/share/jobstats
/usr/share/man/man1/*
/usr/share/zsh/site-functions/*
