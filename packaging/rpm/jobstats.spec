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
Requires(post): /usr/sbin/useradd

%description
Summarises each job's use of CPU, memory and GPUs from Prometheus,
stores the summary with the job, and reports on it.

%install
mkdir -p '%{buildroot}'
cp -al '%{layout}/.' '%{buildroot}'

%post
/opt/jobstats/share/set-up-host

%preun
[ "$1" != 0 ] || /opt/jobstats/share/stop-services

%files
%defattr(-,root,root)
/opt/jobstats
/usr/bin/*
/usr/lib/systemd/system/*
/usr/share/bash-completion/completions/*
/usr/share/man/man1/*
/usr/share/zsh/site-functions/*
