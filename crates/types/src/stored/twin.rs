//! Declares a stored type together with its conversions, for as long as it has the fields of the internal one.

/// `twin! { struct StoredCheck for Check { … } }`. In an enum, the value of a variant gets a name: `Sql(sql: String)`.
/// Fields that are not stored follow a struct as `without { field: value }`.
macro_rules! twin {
    ($(#[$meta:meta])* struct $stored:ident for $internal:ident {
        $($(#[$field_meta:meta])* $field:ident: $type:ty),* $(,)?
    } $(without { $($unstored:ident: $value:expr),* })?) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        $(#[$meta])*
        pub struct $stored {
            $($(#[$field_meta])* $field: $type),*
        }

        impl super::Storable for $internal {
            type Stored = $stored;

            fn store(&self) -> $stored {
                $stored { $($field: self.$field.store()),* }
            }

            fn restore(stored: $stored) -> Self {
                Self { $($field: super::Storable::restore(stored.$field),)* $($($unstored: $value),*)? }
            }
        }
    };
    ($(#[$meta:meta])* enum $stored:ident for $internal:ident {
        $($variant:ident $(($value:ident: $value_type:ty))? $({ $($field:ident: $type:ty),* })?),* $(,)?
    }) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        $(#[$meta])*
        pub enum $stored {
            $($variant $(($value_type))? $({ $($field: $type),* })?),*
        }

        impl super::Storable for $internal {
            type Stored = $stored;

            fn store(&self) -> $stored {
                match self {
                    $(Self::$variant $(($value))? $({ $($field),* })? => {
                        $stored::$variant $(($value.store()))? $({ $($field: $field.store()),* })?
                    })*
                }
            }

            fn restore(stored: $stored) -> Self {
                match stored {
                    $($stored::$variant $(($value))? $({ $($field),* })? => Self::$variant
                        $((super::Storable::restore($value)))? $({ $($field: super::Storable::restore($field)),* })?,)*
                }
            }
        }
    };
}

macro_rules! stored_as_they_are {
    ($($type:ty),*) => {
        $(impl Storable for $type {
            type Stored = Self;

            fn store(&self) -> Self {
                self.to_owned()
            }

            fn restore(stored: Self) -> Self {
                stored
            }
        })*
    };
}
