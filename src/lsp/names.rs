//! Deserializes flavors, algorithms and languages from their names, in settings and requests.

use serde::de::{Deserialize, Deserializer, Error};

use crate::ide::settings::{LightBulb, LiteralSetting};
use crate::infer::Algorithm;
use crate::regex::render::{Flavor, Language};

/// A value that is deserialized from its name. The error for an unknown name lists the valid ones.
#[derive(Debug, Clone, Copy)]
pub(super) struct Named<T>(pub T);

pub(super) trait NamedVariants: Sized {
    /// The name of the type in error messages.
    const TYPE_NAME: &str;

    fn list_variants() -> Vec<(&'static str, Self)>;
}

impl<'de, T: NamedVariants> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let input = String::deserialize(deserializer)?;
        let found = T::list_variants().into_iter().find(|(name, _)| *name == input);
        found.map(|(_, value)| Self(value)).ok_or_else(|| {
            let names: Vec<_> = T::list_variants().into_iter().map(|(name, _)| name).collect();
            D::Error::custom(format!("unknown {} {input:?}: expected one of {}", T::TYPE_NAME, names.join(", ")))
        })
    }
}

impl NamedVariants for Option<Flavor> {
    const TYPE_NAME: &str = "flavor";

    fn list_variants() -> Vec<(&'static str, Self)> {
        let flavors = Flavor::ALL.into_iter().chain(Flavor::OF_EDITORS);
        [("auto", None)].into_iter().chain(flavors.map(|flavor| (flavor.name(), Some(flavor)))).collect()
    }
}

impl NamedVariants for Algorithm {
    const TYPE_NAME: &str = "algorithm";

    fn list_variants() -> Vec<(&'static str, Self)> {
        Self::ALL.map(|algorithm| (algorithm.name(), algorithm)).into()
    }
}

impl NamedVariants for LightBulb {
    const TYPE_NAME: &str = "choice";

    fn list_variants() -> Vec<(&'static str, Self)> {
        vec![("logs", Self::Logs), ("always", Self::Always), ("never", Self::Never)]
    }
}

impl NamedVariants for LiteralSetting {
    const TYPE_NAME: &str = "literal";

    fn list_variants() -> Vec<(&'static str, Self)> {
        let languages = Language::ALL.map(|language| (language.name(), Self::Language(language)));
        [("auto", Self::Auto), ("none", Self::Bare)].into_iter().chain(languages).collect()
    }
}
