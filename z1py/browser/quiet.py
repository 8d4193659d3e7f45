"""What keeps a launched browser from contacting anyone by itself, and from asking the user."""

# Some services have no switch but their address. Browsers refuse this port before they connect.
_NOWHERE = "http://localhost:9/"

_CHROMIUM_FEATURES_OFF = (
    *("AutofillServerCommunication", "OptimizationHints", "Translate", "MediaRouter"),
    *("NetworkTimeServiceQuerying", "CertificateTransparencyComponentUpdater"),
    *("PreconnectToSearch", "AimEnabled", "AimServerEligibilityEnabled"),
)
CHROMIUM_FLAGS = (
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-breakpad", "--disable-domain-reliability", "--metrics-recording-only"),
    *("--disable-client-side-phishing-detection", "--disable-field-trial-config", "--no-pings"),
    *("--disable-extensions", "--disable-component-extensions-with-background-pages"),
    *("--no-first-run", "--no-default-browser-check", "--disable-default-apps"),
    "--disable-search-engine-choice-screen",
    f"--disable-features={','.join(_CHROMIUM_FEATURES_OFF)}",
    *(f"--{service}-url={_NOWHERE}" for service in ("gaia", "gcm-checkin")),
    f"--component-updater=url-source={_NOWHERE}",
)
CHROMIUM_PREFERENCES = {
    "browser": {"enable_spellchecking": False},
    "spellcheck": {"dictionaries": [], "dictionary": ""},
    "credentials_enable_service": False,
    "profile": {"password_manager_leak_detection": False},
    "safebrowsing": {"enabled": False},
    "alternate_error_pages": {"enabled": False},
    "search": {"suggest_enabled": False},
}
