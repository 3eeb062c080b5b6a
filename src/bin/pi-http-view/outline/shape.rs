//! What all the values at one path have in common.

use std::borrow::Cow;

use indexmap::IndexMap;

use crate::failure::Failure;
use crate::json::{Reader, Token};

/// Strings with no more distinct values than this are listed in full.
const CHOICES: usize = 5;
/// Past this many distinct keys, an object is taken for a dictionary, and further keys share one shape.
const TRACKED_KEYS: usize = 256;
/// This many keys with look-alike objects behind them also make a dictionary.
const ALIKE_KEYS: usize = 8;

#[derive(Default)]
pub struct Shape<'a> {
    /// How many values this stands for.
    pub count: usize,
    pub null: bool,
    pub booleans: [bool; 2],
    pub number: Option<&'a str>,
    pub strings: Strings<'a>,
    pub arrays: Option<Box<Arrays<'a>>>,
    pub objects: Option<Box<Objects<'a>>>,
}

#[derive(Default)]
pub struct Strings<'a> {
    pub count: usize,
    /// The first distinct values: all of them, unless there are more than [`CHOICES`].
    pub distinct: Vec<Cow<'a, str>>,
}

#[derive(Default)]
pub struct Arrays<'a> {
    pub lengths: Sizes,
    pub item: Shape<'a>,
}

#[derive(Default)]
pub struct Objects<'a> {
    pub sizes: Sizes,
    pub fields: IndexMap<Cow<'a, str>, Shape<'a>, foldhash::fast::RandomState>,
    /// In a dictionary, the shape of every value. The shapes in `fields` are then empty.
    pub entry: Shape<'a>,
}

#[derive(Default, Clone, Copy)]
pub struct Sizes {
    pub count: usize,
    pub least: usize,
    pub most: usize,
}

impl<'a> Shape<'a> {
    /// Takes in the next value.
    pub fn read(&mut self, reader: &mut Reader<'a>) -> Result<(), Failure> {
        self.count += 1;
        let mut size = 0;
        match reader.token()? {
            Token::Null => self.null = true,
            Token::Bool(bool) => self.booleans[usize::from(bool)] = true,
            Token::Number(text) => self.number = self.number.or(Some(text)),
            Token::String(text) => {
                self.strings.count += 1;
                self.strings.remember(text);
            }
            Token::Array => {
                let arrays = self.arrays.get_or_insert_default();
                reader.items(|reader| {
                    size += 1;
                    arrays.item.read(reader)
                })?;
                arrays.lengths.merge(Sizes::of(size));
            }
            Token::Object => {
                let objects = self.objects.get_or_insert_default();
                reader.fields(|reader, key| {
                    size += 1;
                    objects.field(key, size - 1).read(reader)
                })?;
                objects.sizes.merge(Sizes::of(size));
            }
        }
        Ok(())
    }

    /// Gives the values of each dictionary one shape. Call it once everything is read.
    pub fn fold_dictionaries(&mut self) {
        if let Some(arrays) = &mut self.arrays {
            arrays.item.fold_dictionaries();
        }
        let Some(objects) = &mut self.objects else { return };
        if objects.is_dictionary() || objects.has_alike_values() {
            let overflow = std::mem::take(&mut objects.entry);
            for shape in objects.fields.values_mut().map(std::mem::take).chain([overflow]) {
                objects.entry.merge(shape);
            }
            objects.entry.fold_dictionaries();
        }
        objects.fields.values_mut().for_each(Self::fold_dictionaries);
    }

    fn merge(&mut self, other: Self) {
        self.count += other.count;
        self.null |= other.null;
        self.booleans = [0, 1].map(|bool| self.booleans[bool] | other.booleans[bool]);
        self.number = self.number.or(other.number);
        self.strings.count += other.strings.count;
        other.strings.distinct.into_iter().for_each(|text| self.strings.remember(text));
        if let Some(theirs) = other.arrays {
            let ours = self.arrays.get_or_insert_default();
            ours.lengths.merge(theirs.lengths);
            ours.item.merge(theirs.item);
        }
        if let Some(theirs) = other.objects {
            let ours = self.objects.get_or_insert_default();
            ours.sizes.merge(theirs.sizes);
            ours.entry.merge(theirs.entry);
            for (position, (key, shape)) in theirs.fields.into_iter().enumerate() {
                ours.field(key, position).merge(shape);
            }
        }
    }
}

impl<'a> Strings<'a> {
    /// Whether `distinct` holds every value, and they recur as those of an enumeration do.
    pub fn are_choices(&self) -> bool {
        self.distinct.len() <= CHOICES && self.count >= 2 * self.distinct.len()
    }

    fn remember(&mut self, text: Cow<'a, str>) {
        if self.distinct.len() <= CHOICES && !self.distinct.contains(&text) {
            self.distinct.push(text);
        }
    }
}

impl<'a> Objects<'a> {
    pub fn is_dictionary(&self) -> bool {
        self.entry.count > 0
    }

    /// Sibling objects mostly have their keys in one order, so looking at `position` first saves the hashing.
    fn field(&mut self, key: Cow<'a, str>, position: usize) -> &mut Shape<'a> {
        let in_place = self.fields.get_index(position).is_some_and(|(known, _)| *known == key);
        match in_place.then_some(position).or_else(|| self.fields.get_index_of(&key)) {
            Some(index) => &mut self.fields[index],
            None if self.fields.len() < TRACKED_KEYS => self.fields.entry(key).or_default(),
            None => &mut self.entry,
        }
    }

    /// Whether every value is an object, or an array of them, and most share a good part of the first one's keys.
    fn has_alike_values(&self) -> bool {
        let records = self.fields.values().map(|shape| match (&shape.objects, &shape.arrays) {
            (None, Some(arrays)) if arrays.item.count == 0 => Some(None),
            (None, Some(arrays)) => arrays.item.objects.as_ref().map(Some),
            (objects, _) => objects.as_ref().map(Some),
        });
        let Some(records) = records.collect::<Option<Vec<_>>>() else { return false };
        let records: Vec<_> = records.into_iter().flatten().map(|objects| &objects.fields).collect();
        let is_alike = |keys: &&&IndexMap<_, _, _>| {
            let shared = keys.keys().filter(|key| records[0].contains_key(*key)).count();
            shared > 0 && 2 * shared >= keys.len().min(records[0].len())
        };
        records.len() >= ALIKE_KEYS && 3 * records.iter().filter(is_alike).count() >= 2 * records.len()
    }
}

impl Sizes {
    fn of(size: usize) -> Self {
        Self { count: 1, least: size, most: size }
    }

    fn merge(&mut self, other: Self) {
        let least = if self.count == 0 { other.least } else { self.least.min(other.least) };
        *self = Self { count: self.count + other.count, least, most: self.most.max(other.most) };
    }
}
